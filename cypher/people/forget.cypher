// Without $anyone, only a person: a User node may then be part of a graph that is not Reelgraph's.
MATCH (u:@User {@userId: $userId} WHERE $anyone OR u.reelgraph = 'entered')
SET u.reelgraphLock = true
WITH u, [(u)-[:@ENTERED]->(e) | e] AS entries, COUNT { (u)-[:@VIEWED]->() } AS views,
     CASE WHEN u.reelgraph = 'entered' THEN 0 ELSE COUNT { (u)-[:@RATED]->() } END AS ratings
FOREACH (e IN entries | DETACH DELETE e)
DETACH DELETE u
RETURN size(entries) + ratings + views AS entries
