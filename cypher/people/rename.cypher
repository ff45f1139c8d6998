MATCH (u:@User {@userId: $userId, reelgraph: 'entered'})
SET u.@userId = $name, u.name = $name
