// A user's stored likeabilities, in the form that suggest.cypher starts from.
MATCH (:User {userId: $userId})-[f:AFFINE]->(e)
RETURN CASE WHEN e:Director THEN 'director' WHEN e:Actor THEN 'actor' ELSE 'genre' END AS kind,
       coalesce(e.directorId, e.actorId, e.name) AS id, f.likeability AS likeability
