UNWIND $rows AS row
CREATE (:Actor {actorId: row[0], name: row[1], reelgraph: 'loaded'})
