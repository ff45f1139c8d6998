MATCH (m:Movie {reelgraph: 'loaded'})
RETURN COLLECT {
  MATCH (d:Director {reelgraph: 'loaded'})-[:DIRECTED]->(m)
  RETURN [m.movieId, d.directorId, d.name]
} AS rows
