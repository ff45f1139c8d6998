// likeability(u, e) = u's liked movies linked to e ÷ all of u's liked movies; the top 30 of each kind.
MATCH (state:Reelgraph), (:User {userId: $userId})-[r:RATED]->(m:Movie)
WHERE r.rating >= state.likeFrom
WITH collect(m) AS liked
UNWIND liked AS m
MATCH (m)-[link:DIRECTED|ACTED_IN|IN_GENRE]-(e {reelgraph: 'loaded'})
WITH type(link) AS link, e, toFloat(count(*)) AS shared, size(liked) AS total
WITH link, e, coalesce(e.directorId, e.actorId, e.name) AS id, shared / total AS likeability
ORDER BY likeability DESC, e.likes DESC, id
WITH link, collect({id: id, likeability: likeability})[..30] AS favourites
UNWIND favourites AS favourite
RETURN CASE link WHEN 'DIRECTED' THEN 'director' WHEN 'ACTED_IN' THEN 'actor' ELSE 'genre' END AS kind,
       favourite.id AS id, favourite.likeability AS likeability
