// Which of some ids are users', and which of those are people.
UNWIND $ids AS id
MATCH (u:@User WHERE @is(u.@userId, id))
RETURN collect([id, coalesce(u.reelgraph = 'entered', false)]) AS users
