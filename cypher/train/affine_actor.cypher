WITH [id IN $targets | COLLECT { MATCH (n:User {userId: id}) RETURN n }[0]] AS targets
UNWIND $rows AS row
MATCH (a:Actor {actorId: row[0]})
UNWIND range(0, size(row[1]) - 1) AS i
WITH a, targets[row[1][i]] AS u, row[2][i] AS likeability
CREATE (u)-[:AFFINE {likeability: likeability}]->(a)
