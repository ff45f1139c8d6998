UNWIND $rows AS row
MATCH (u:User {userId: row[0]})
UNWIND range(0, size(row[1]) - 1) AS i
MATCH (m:Movie {movieId: row[1][i]})
CREATE (u)-[:RATED {rating: row[2][i], timestamp: row[3][i]}]->(m)
