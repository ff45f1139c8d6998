// A person becomes a user of the data. Their RATED edges stay, and a film that they saw becomes a view.
MATCH (u:@User {@userId: $userId, reelgraph: 'entered'})
SET u.reelgraph = 'loaded', u.name = 'User ' + $userId
WITH u
CALL (u) {
  MATCH (u)-[r:@WATCHED]->(m)
  CREATE (u)-[:@VIEWED {timestamp: r.timestamp, sequence: r.sequence}]->(m)
  DELETE r
}
MATCH (u)-[:@ENTERED]->(e)
DETACH DELETE e
