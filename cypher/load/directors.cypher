UNWIND $rows AS row
CREATE (:Director {directorId: row[0], name: row[1], reelgraph: 'loaded'})
