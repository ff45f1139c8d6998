// The internal ids that read/ratings gives. They hold for as long as the nodes do.
MATCH (m:@Movie WHERE m.@movieId IS NOT NULL)
WITH m ORDER BY id(m)
RETURN collect(id(m)) AS nodes, collect(toString(m.@movieId)) AS ids
