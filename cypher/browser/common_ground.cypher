// Two users' common ground
// $userId, $otherUserId: the two users.
// Twelve films that both liked: the best liked first, and of those the ones that fewest people rated.
CALL () { MATCH (state:Reelgraph) RETURN state.likeFrom AS likeFrom }
MATCH path = (:User {userId: toString($userId)})-[mine:RATED|VIEWED]->(film)
             <-[theirs:RATED|VIEWED]-(:User {userId: toString($otherUserId)})
USING JOIN ON film  // reach each film from both users, rather than walk on to all who rated it
// A view counts as a like, unless a rating says otherwise.
WITH film, likeFrom, coalesce(max(mine.rating), likeFrom) AS ours, coalesce(max(theirs.rating), likeFrom) AS others,
     max([coalesce(mine.rating, 0) + coalesce(theirs.rating, 0), path])[1] AS path
WHERE ours >= likeFrom AND others >= likeFrom
RETURN path
ORDER BY ours + others DESC, COUNT { (film)<-[:RATED|VIEWED]-() }, film.movieId
LIMIT 12
