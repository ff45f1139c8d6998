// Takes loaded nodes out of every query's sight: Movie becomes RetiredMovie, and Retired.
MATCH (n:@anyLabel {reelgraph: 'loaded'})
WITH n, [label IN labels(n) WHERE label IN @labelList][0] AS label LIMIT $limit
REMOVE n:@allLabels
SET n:Retired:$('Retired' + label)
RETURN count(n) AS nodes
