// The walk of browser/recommend.cypher, from any films, and with every film that it reaches.
// $shares maps the ids of the films to how much each counts.
UNWIND [id IN keys($shares) WHERE $shares[id] > 0] AS id
MATCH (m:@Movie WHERE @is(m.@movieId, id))-[edge:@LEADS_TO {@mark}]->(next)
WITH next, sum($shares[id] * edge.weight) AS score
RETURN collect(toString(next.@movieId)) AS ids, collect(score) AS scores
