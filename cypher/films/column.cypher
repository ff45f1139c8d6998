MATCH (m:@Movie WHERE m[$name] IS NOT NULL)
WITH m[$name] AS value, collect(toString(m.@movieId)) AS ids
RETURN collect([value, ids]) AS values
