MATCH (state:Reelgraph)
OPTIONAL MATCH (u:@User {@userId: $userId})
RETURN properties(state) AS state, u IS NOT NULL AS known,
       [(u)-[r:@events]->(m:@Movie) | [m.@movieId, r.rating]] AS events,
       [(u)-[:@WATCHED]->(m:@Movie) | m.@movieId] AS seen,
       [(u)-[:@ENTERED]->(e WHERE e.likelyId IS NOT NULL) | e.likelyId] AS likely
