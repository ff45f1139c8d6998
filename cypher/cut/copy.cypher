// Copies the events of users who are locked, unless this cut has their copy. A list cannot hold null.
UNWIND $users AS id
MATCH (u:@User {@userId: id} WHERE coalesce(u.reelgraphCut, '') <> $cut)
CALL (u) {
  MATCH (u)-[r:@events]->(m:@Movie)
  RETURN collect(m.@movieId) AS movies, collect(coalesce(toFloat(@stars), NaN)) AS stars,
         collect(coalesce(toString(@time), '')) AS times, collect(coalesce(toFloat(@sequence), NaN)) AS sequences
}
SET u.reelgraphCut = $cut, u.reelgraphCutMovies = movies, u.reelgraphCutStars = stars,
    u.reelgraphCutTimes = times, u.reelgraphCutSequences = sequences
