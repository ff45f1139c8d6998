MATCH (m:Movie {reelgraph: 'loaded'})-[:IN_GENRE]->(g:Genre {reelgraph: 'loaded'})
RETURN collect([m.movieId, g.name]) AS rows
