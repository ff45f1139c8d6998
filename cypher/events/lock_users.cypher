// Makes the users who are new, and locks them all.
UNWIND $users AS id
MERGE (u:@User {@userId: id})
ON CREATE SET u.name = 'User ' + id, u.reelgraph = 'loaded', u.reelgraphLock = 'new'
ON MATCH SET u.reelgraphLock = 'old'
WITH u, id, u.reelgraphLock = 'new' AS isNew
REMOVE u.reelgraphLock
RETURN collect(CASE WHEN isNew THEN id END) AS new,
       collect(CASE WHEN u.reelgraph = 'entered' THEN id END) AS people
