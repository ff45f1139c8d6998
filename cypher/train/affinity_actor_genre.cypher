UNWIND $rows AS row
MATCH (g:Genre {name: row[0], reelgraph: 'loaded'})
UNWIND range(0, size(row[1]) - 1) AS i
MATCH (a:Actor {actorId: row[1][i]})
CREATE (a)-[:AFFINITY {weight: row[2][i]}]->(g)
