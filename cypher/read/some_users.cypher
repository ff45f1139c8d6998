UNWIND $ids AS id
MATCH (u:@User WHERE @is(u.@userId, id))
