// likeability(u, e) = u's liked movies linked to e ÷ all of u's liked movies.
// It keeps the top 30 of each kind, unless `train` set another number.
MATCH (state:Reelgraph), (:@User {@userId: $userId})-[r:@events]->(m:@Movie)
WITH m, state.likeFrom AS likeFrom, max(r.rating) AS stars
WHERE stars IS NULL OR stars >= likeFrom  // a view counts as a like, unless a rating says otherwise
WITH collect(m) AS liked
UNWIND liked AS m
MATCH (m)-[:@affineLinks]-(e {reelgraph: 'loaded'})
WITH e, toFloat(count(*)) AS shared, size(liked) AS total
WITH e, @kindOfE AS kind, @idOfE AS id, shared / total AS likeability
ORDER BY likeability DESC, e.likes DESC, id
WITH kind, collect({id: id, likeability: likeability}) AS ranked
MATCH (state:Reelgraph)
UNWIND ranked[..coalesce(state.favourites, 30)] AS favourite
RETURN kind, favourite.id AS id, favourite.likeability AS likeability
