MATCH (m:@Movie WHERE m.@movieId IS NOT NULL)
RETURN collect([@columns]) AS rows
