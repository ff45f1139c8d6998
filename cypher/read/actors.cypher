MATCH (m:Movie {reelgraph: 'loaded'})
RETURN COLLECT {
  MATCH (a:Actor {reelgraph: 'loaded'})-[r:ACTED_IN]->(m)
  RETURN [m.movieId, a.actorId, a.name, r.billing]
} AS rows
