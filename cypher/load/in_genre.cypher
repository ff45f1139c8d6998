UNWIND $rows AS row
MATCH (g:Genre {name: row[0], reelgraph: 'loaded'})
UNWIND range(0, size(row[1]) - 1) AS i
MATCH (m:Movie {movieId: row[1][i]})
CREATE (m)-[:IN_GENRE]->(g)
