MATCH (m:@Movie WHERE m.@movieId IS NOT NULL)
WITH m, m.@movieId AS id
