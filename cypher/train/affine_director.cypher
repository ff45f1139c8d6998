UNWIND $rows AS row
MATCH (d:Director {directorId: row[0]})
UNWIND range(0, size(row[1]) - 1) AS i
MATCH (u:User {userId: row[1][i]})
CREATE (u)-[:AFFINE {likeability: row[2][i]}]->(d)
