// Suggest films
// $userId: whom they are for.
// The rule of `reelgraph recommend --model rule`. Each pair of the user's favourites that meet in an
// unseen film adds sqrt(likeability × likeability × affinity) to its score.
MATCH (user:User {userId: toString($userId)})
MATCH (user)-[f:AFFINE]->(a)-[affinity:AFFINITY]->(b)<-[g:AFFINE]-(user)
USING JOIN ON b  // reach b from both sides, as a genre has too many edges to walk out of
WITH user, a, b, sqrt(f.likeability * g.likeability * affinity.weight) AS term
ORDER BY term DESC
MATCH (a)-[:DIRECTED|ACTED_IN]->(film)
WHERE EXISTS { (film)-[:ACTED_IN|IN_GENRE]-(b) }
WITH user, film, sum(term) AS score, collect(a.name + ' + ' + b.name)[0] AS strongestPair
WITH user, collect({film: film, score: score, strongestPair: strongestPair}) AS candidates
// An imported row that probably means a film counts as having seen it.
WITH candidates, [(user)-[:RATED|VIEWED|WATCHED]->(film) | film.movieId] +
                 [(user)-[:ENTERED]->(entry WHERE entry.likelyId IS NOT NULL) | entry.likelyId] AS seen
UNWIND [candidate IN candidates WHERE NOT candidate.film.movieId IN seen] AS pick
RETURN pick.film.title AS title, pick.film.year AS year, round(pick.score, 9) AS score,
       pick.strongestPair AS strongestPair
ORDER BY score DESC, pick.film.movieId
LIMIT 10
