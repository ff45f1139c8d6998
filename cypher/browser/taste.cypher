// A user's taste
// $userId: whose.
// Their five favourite directors, actors and genres. An edge's likeability is the share of their liked
// films that lead there.
MATCH path = (:User {userId: toString($userId)})-[affine:AFFINE]->(favourite)
WITH path, favourite
ORDER BY affine.likeability DESC, favourite.likes DESC,
         coalesce(favourite.directorId, favourite.actorId, favourite.name)
WITH labels(favourite) AS kind, collect(path)[..5] AS paths
UNWIND paths AS path
RETURN path
