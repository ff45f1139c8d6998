UNWIND $rows AS row
MATCH (e:Actor {actorId: row[0]})
SET e.likes = row[1]
