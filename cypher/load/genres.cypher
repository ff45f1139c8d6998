UNWIND $rows AS row
CREATE (:Genre {name: row[0], reelgraph: 'loaded'})
