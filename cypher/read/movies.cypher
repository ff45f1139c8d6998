MATCH (m:Movie {reelgraph: 'loaded'})
RETURN collect([m.movieId, m.title, m.year, m.imdbId, m.tmdbId, m.aliases]) AS rows
