MATCH ()-[r:@LEADS_TO {reelgraph: true}]->()
WITH r LIMIT $limit
DELETE r
