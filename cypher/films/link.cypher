// A row is a movie's id, an entity's id and name, and the edge's properties.
UNWIND $rows AS row
MATCH (m:@Movie {@movieId: row[0]})
MERGE (e:@label {@key: row[1], reelgraph: 'loaded'})
ON CREATE SET e.name = row[2]
MERGE (@start)-[r:@relationship]->(@end)
ON CREATE SET r += row[3]
