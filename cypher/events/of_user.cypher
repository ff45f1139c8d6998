MATCH (u:@User WHERE @is(u.@userId, $userId))
MATCH (u)-[r:@events]-@to(m:@Movie WHERE m.@movieId IS NOT NULL)
RETURN collect([$userId, toString(m.@movieId), @stars, @time, @sequence, null]) AS events
