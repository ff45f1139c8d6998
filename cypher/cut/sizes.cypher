MATCH (u:@User WHERE u.@userId IS NOT NULL)
RETURN collect([toString(u.@userId), COUNT { (u)-[:@events]-() }]) AS sizes
