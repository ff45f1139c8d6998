MATCH (u:@User WHERE u.reelgraphCut IS NOT NULL)
WITH u LIMIT $limit
REMOVE u.reelgraphCut, u.reelgraphCutMovies, u.reelgraphCutStars, u.reelgraphCutTimes, u.reelgraphCutSequences
RETURN count(*) AS users
