// Two users' common ground
// $userId, $otherUserId: the two users.
// Twelve films that both liked: the best liked first, and of those the ones that fewest people rated.
CALL () { MATCH (state:Reelgraph) RETURN state.likeFrom AS likeFrom }
MATCH path = (:User {userId: toString($userId)})-[mine:RATED]->(film)
             <-[theirs:RATED]-(:User {userId: toString($otherUserId)})
USING JOIN ON film  // reach each film from both users, rather than walk on to all who rated it
WHERE mine.rating >= likeFrom AND theirs.rating >= likeFrom
RETURN path
ORDER BY mine.rating + theirs.rating DESC, COUNT { (film)<-[:RATED]-() }, film.movieId
LIMIT 12
