MATCH (n:$($label) {reelgraph: 'loaded'})
WITH n LIMIT $limit
DETACH DELETE n
