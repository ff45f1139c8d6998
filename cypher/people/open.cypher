// Makes the person if need be, locks them, and gives what they have for $movies, or with null for all.
MERGE (u:@User {@userId: $userId})
ON CREATE SET u.name = $userId, u.reelgraph = 'entered'
SET u.reelgraphLock = true
REMOVE u.reelgraphLock
RETURN u.reelgraph = 'entered' AS person,
       [(u)-[:@ENTERED]->(e WHERE $movies IS NULL OR $movies[coalesce(e.movieId, '')]) |
        [elementId(e), properties(e)]] AS entries,
       [(u)-[r:@RATED|@WATCHED]->(m:@Movie WHERE $movies IS NULL OR $movies[m.@movieId]) |
        [elementId(r), m.@movieId, r.rating, r.timestamp, r.sequence]] AS edges
