UNWIND $rows AS row
MATCH (m:Movie {movieId: row[0]})
UNWIND range(0, size(row[1]) - 1) AS i
MATCH (d:Director {directorId: row[1][i]})
CREATE (d)-[:DIRECTED]->(m)
