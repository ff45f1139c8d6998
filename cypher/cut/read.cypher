UNWIND $ids AS id
MATCH (u:@User {@userId: id, reelgraphCut: $cut})
RETURN collect([id, u.reelgraphCutMovies, u.reelgraphCutStars, u.reelgraphCutTimes, u.reelgraphCutSequences])
       AS copies
