MATCH (u:@User)
RETURN collect(u.@userId) AS ids
