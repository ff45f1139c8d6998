MATCH (n:@anyLabel|@Entry WHERE n.reelgraph IS NOT NULL)
WITH n LIMIT $limit
DETACH DELETE n
