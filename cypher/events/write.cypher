CALL () {
  UNWIND $oldEdges AS id
  MATCH ()-[r WHERE elementId(r) = id]->()
  DELETE r
}
UNWIND $rows AS row
MATCH (u:@User {@userId: row[0]}), (m:@Movie {@movieId: row[1]})
FOREACH (_ IN CASE WHEN row[2] IS NOT NULL THEN [1] END |
  CREATE (u)-[:@RATED {rating: row[2], timestamp: row[3], sequence: row[4]}]->(m))
FOREACH (_ IN CASE WHEN row[2] IS NULL THEN [1] END |
  CREATE (u)-[:@VIEWED {timestamp: row[3], sequence: row[4]}]->(m))
