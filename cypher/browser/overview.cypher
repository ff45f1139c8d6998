// What the database holds
// No parameters. Every figure comes from Neo4j's own counters, so nothing is scanned.
// An edge is counted by the label at one end, which leaves out what a load is still writing or deleting.
CALL () {
  MATCH (n:User) WITH count(n) AS count RETURN 'User' AS kind, count UNION ALL
  MATCH (n:Movie) WITH count(n) AS count RETURN 'Movie' AS kind, count UNION ALL
  MATCH (n:Director) WITH count(n) AS count RETURN 'Director' AS kind, count UNION ALL
  MATCH (n:Actor) WITH count(n) AS count RETURN 'Actor' AS kind, count UNION ALL
  MATCH (n:Genre) WITH count(n) AS count RETURN 'Genre' AS kind, count UNION ALL
  MATCH (n:Tag) WITH count(n) AS count RETURN 'Tag' AS kind, count UNION ALL
  MATCH (n:Country) WITH count(n) AS count RETURN 'Country' AS kind, count UNION ALL
  MATCH (n:Entry) WITH count(n) AS count RETURN 'Entry' AS kind, count UNION ALL
  MATCH (n:ModelPart) WITH count(n) AS count RETURN 'ModelPart' AS kind, count UNION ALL
  MATCH (:User)-[r:RATED]->() WITH count(r) AS count RETURN 'RATED' AS kind, count UNION ALL
  MATCH (:User)-[r:VIEWED]->() WITH count(r) AS count RETURN 'VIEWED' AS kind, count UNION ALL
  MATCH (:User)-[r:WATCHED]->() WITH count(r) AS count RETURN 'WATCHED' AS kind, count UNION ALL
  MATCH (:User)-[r:ENTERED]->() WITH count(r) AS count RETURN 'ENTERED' AS kind, count UNION ALL
  MATCH (:Director)-[r:DIRECTED]->() WITH count(r) AS count RETURN 'DIRECTED' AS kind, count UNION ALL
  MATCH (:Actor)-[r:ACTED_IN]->() WITH count(r) AS count RETURN 'ACTED_IN' AS kind, count UNION ALL
  MATCH (:Movie)-[r:IN_GENRE]->() WITH count(r) AS count RETURN 'IN_GENRE' AS kind, count UNION ALL
  MATCH (:Movie)-[r:TAGGED]->() WITH count(r) AS count RETURN 'TAGGED' AS kind, count UNION ALL
  MATCH (:Movie)-[r:FROM_COUNTRY]->() WITH count(r) AS count RETURN 'FROM_COUNTRY' AS kind, count UNION ALL
  MATCH (:User)-[r:AFFINE]->() WITH count(r) AS count RETURN 'AFFINE' AS kind, count UNION ALL
  RETURN 'AFFINITY' AS kind,
         COUNT { (:Director)-[:AFFINITY]->() } + COUNT { (:Actor)-[:AFFINITY]->() } AS count UNION ALL
  MATCH (:Movie)-[r:LEADS_TO]->() WITH count(r) AS count RETURN 'LEADS_TO' AS kind, count UNION ALL
  MATCH (:Movie)-[r:SIMILAR]->() WITH count(r) AS count RETURN 'SIMILAR' AS kind, count UNION ALL
  MATCH (:Movie)-[r:PERCEIVED_AS]->() WITH count(r) AS count RETURN 'PERCEIVED_AS' AS kind, count
}
RETURN kind, count
