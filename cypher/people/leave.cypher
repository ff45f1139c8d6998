// People leave with their entries. Views belong to the data, so whoever has any stays behind as its user.
MATCH (u:@User {reelgraph: 'entered'})
FOREACH (e IN [(u)-[:@ENTERED]->(e) | e] | DETACH DELETE e)
FOREACH (r IN [(u)-[r:@RATED|@WATCHED|AFFINE]->() | r] | DELETE r)
SET u.reelgraph = 'loaded'
WITH u WHERE NOT (u)-[:@VIEWED]->()
DETACH DELETE u
