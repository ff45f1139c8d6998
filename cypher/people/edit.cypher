// Applies the difference between what a person had and what they have now.
MATCH (u:@User {@userId: $userId, reelgraph: 'entered'})
CALL () {
  UNWIND $oldEntries AS id
  MATCH (e:@Entry WHERE elementId(e) = id)
  DETACH DELETE e
}
CALL () {
  UNWIND $oldEdges AS id
  MATCH ()-[r WHERE elementId(r) = id]->()
  DELETE r
}
CALL (u) {
  UNWIND $entries AS entry
  CREATE (u)-[:@ENTERED]->(e:@Entry {reelgraph: 'entered'})
  SET e += entry
}
CALL (u) {
  UNWIND $edges AS edge
  MATCH (m:@Movie {@movieId: edge[0]})
  FOREACH (_ IN CASE WHEN edge[1] IS NOT NULL THEN [1] END |
    CREATE (u)-[:@RATED {rating: edge[1], timestamp: edge[2], sequence: edge[3]}]->(m))
  FOREACH (_ IN CASE WHEN edge[1] IS NULL THEN [1] END |
    CREATE (u)-[:@WATCHED {timestamp: edge[2], sequence: edge[3]}]->(m))
}
