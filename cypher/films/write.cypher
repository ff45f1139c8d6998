UNWIND $rows AS row
MERGE (m:@Movie {@movieId: row[0]})
ON CREATE SET m.reelgraph = 'loaded'
SET m.title = coalesce(m.title, row[0]), m += row[1]
