MATCH (u:@User WHERE @is(u.@userId, $userId))
MATCH (u)-[r:@types]-@to(m:@Movie)
RETURN collect([toString(m.@movieId), @time, @sequence]) AS moments
