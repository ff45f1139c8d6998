UNWIND $rows AS row
MATCH (m:Movie {movieId: row[0]})
UNWIND range(0, size(row[1]) - 1) AS i
MATCH (a:Actor {actorId: row[1][i]})
CREATE (a)-[:ACTED_IN {billing: row[2][i]}]->(m)
