WITH [id IN $targets | COLLECT { MATCH (n:Movie {movieId: id}) RETURN n }[0]] AS targets
UNWIND $rows AS row
MATCH (m:Movie {movieId: row[0]})
UNWIND range(0, size(row[1]) - 1) AS i
WITH m, targets[row[1][i]] AS other, row[2][i] AS weight
CREATE (m)-[:SIMILAR {weight: weight}]->(other)
