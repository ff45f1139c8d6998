MATCH (u:User {userId: $userId})
RETURN [(u)-[r:RATED|WATCHED]->(m) | [m.movieId, coalesce(r.rating, 0.0)]] AS history
