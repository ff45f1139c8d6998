UNWIND $ids AS id
MATCH (m:@Movie WHERE @is(m.@movieId, id))
