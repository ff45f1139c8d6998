UNWIND $rows AS row
MATCH (e:Genre {name: row[0], reelgraph: 'loaded'})
SET e.likes = row[1]
