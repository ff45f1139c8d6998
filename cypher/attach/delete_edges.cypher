MATCH (n:@anyLabel WHERE n.reelgraph IS NOT NULL)-[r]->()
WITH r LIMIT $limit
DELETE r
