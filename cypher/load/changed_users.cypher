// Retired users whose events are no longer those that were loaded, and people. `digests.of_users` has this sum too.
MATCH (u:RetiredUser|User WHERE u:RetiredUser OR u.reelgraph = 'entered')
CALL (u) {
  MATCH (u)-[r:@events]->(m)
  RETURN sum((1 + coalesce(toIntegerOrNull(r.timestamp), 0) % 9973 + toInteger(coalesce(toFloatOrNull(r.rating), 0) * 1024))
             * (1 + coalesce(m.reelgraphDigest, 0) % 999983)) AS digest
}
WITH u WHERE u.reelgraphDigest IS NULL OR u.reelgraphDigest <> digest
