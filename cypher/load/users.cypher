UNWIND $rows AS row
CREATE (:User {userId: row[0], name: 'User ' + row[0], reelgraph: 'loaded'})
