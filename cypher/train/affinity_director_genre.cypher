WITH [id IN $targets | COLLECT { MATCH (n:Director {directorId: id}) RETURN n }[0]] AS targets
UNWIND $rows AS row
MATCH (g:Genre {name: row[0], reelgraph: 'loaded'})
UNWIND range(0, size(row[1]) - 1) AS i
WITH g, targets[row[1][i]] AS d, row[2][i] AS weight
CREATE (d)-[:AFFINITY {weight: weight}]->(g)
