WITH [id IN $targets | COLLECT { MATCH (n:Movie {movieId: id}) RETURN n }[0]] AS targets
UNWIND $rows AS row
MATCH (g:Genre {name: row[0], reelgraph: 'loaded'})
UNWIND range(0, size(row[1]) - 1) AS i
WITH g, targets[row[1][i]] AS m, row[2][i] AS probability
CREATE (m)-[:PERCEIVED_AS {probability: probability}]->(g)
