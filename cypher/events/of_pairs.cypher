UNWIND $pairs AS pair
MATCH (u:@User WHERE @is(u.@userId, pair[0])), (m:@Movie WHERE @is(m.@movieId, pair[1]))
// Both ends are found first, so that the cost is not that of the user's whole history.
CALL (u, m) { MATCH (u)-[r:@events]-@to(m) RETURN collect(r) AS edges }
UNWIND edges AS r
RETURN collect([pair[0], pair[1], @stars, @time, @sequence, elementId(r)]) AS events
