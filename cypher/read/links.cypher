MATCH (m:@Movie WHERE m.@movieId IS NOT NULL)
WITH COLLECT { MATCH (m)-[r:@relationship]-(e:@label) RETURN [@columns] } AS rows
WHERE rows <> []
RETURN rows
