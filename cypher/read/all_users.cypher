MATCH (u:@User WHERE u.@userId IS NOT NULL)
