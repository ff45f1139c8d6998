MATCH (m:@Movie WHERE m.@movieId IS NOT NULL)
RETURN collect([toString(m.@movieId), COUNT { (m)-[:@events]-() }]) AS audiences
