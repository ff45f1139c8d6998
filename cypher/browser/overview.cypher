// What the database holds
// No parameters. Every figure comes from Neo4j's own counters, so nothing is scanned.
CALL () {
  MATCH (n:User) WITH count(n) AS count RETURN 'User' AS kind, count UNION ALL
  MATCH (n:Movie) WITH count(n) AS count RETURN 'Movie' AS kind, count UNION ALL
  MATCH (n:Director) WITH count(n) AS count RETURN 'Director' AS kind, count UNION ALL
  MATCH (n:Actor) WITH count(n) AS count RETURN 'Actor' AS kind, count UNION ALL
  MATCH (n:Genre) WITH count(n) AS count RETURN 'Genre' AS kind, count UNION ALL
  MATCH (n:Entry) WITH count(n) AS count RETURN 'Entry' AS kind, count UNION ALL
  MATCH ()-[r:RATED]->() WITH count(r) AS count RETURN 'RATED' AS kind, count UNION ALL
  MATCH ()-[r:WATCHED]->() WITH count(r) AS count RETURN 'WATCHED' AS kind, count UNION ALL
  MATCH ()-[r:ENTERED]->() WITH count(r) AS count RETURN 'ENTERED' AS kind, count UNION ALL
  MATCH ()-[r:DIRECTED]->() WITH count(r) AS count RETURN 'DIRECTED' AS kind, count UNION ALL
  MATCH ()-[r:ACTED_IN]->() WITH count(r) AS count RETURN 'ACTED_IN' AS kind, count UNION ALL
  MATCH ()-[r:IN_GENRE]->() WITH count(r) AS count RETURN 'IN_GENRE' AS kind, count UNION ALL
  MATCH ()-[r:AFFINE]->() WITH count(r) AS count RETURN 'AFFINE' AS kind, count UNION ALL
  MATCH ()-[r:AFFINITY]->() WITH count(r) AS count RETURN 'AFFINITY' AS kind, count UNION ALL
  MATCH ()-[r:SIMILAR]->() WITH count(r) AS count RETURN 'SIMILAR' AS kind, count UNION ALL
  MATCH ()-[r:PERCEIVED_AS]->() WITH count(r) AS count RETURN 'PERCEIVED_AS' AS kind, count
}
RETURN kind, count
