// Recommend films
// $userId: whom they are for, as a string.
// From the user to the films that they watched, unless they gave under 3 stars, and on to where those lead.
MATCH (state:Reelgraph), (user:User {userId: toString($userId)})
WITH user, state.likeFrom AS likeFrom,
     [(user)-[:RATED|VIEWED|WATCHED]->(film) | coalesce(film.sameAs, film.movieId)] +
     [(user)-[:ENTERED]->(entry WHERE entry.likelyId IS NOT NULL) | entry.likelyId] AS seen
CALL (user, likeFrom) {
  MATCH (user)-[event:RATED|VIEWED|WATCHED]->(film)
  WITH film, max(event.rating) AS rating, count(CASE WHEN event:VIEWED THEN 1 END) AS views
  // Without a rating, a film counts as 3.5 stars, and as more with each further view.
  WITH film, coalesce(rating, 5 - 1.5 / CASE views WHEN 0 THEN 1 ELSE views END) AS stars,
       coalesce(rating >= likeFrom, views > 0) AS liked
  WHERE stars >= 3 OR liked
  MATCH (film)-[edge:LEADS_TO]->(next)
  WITH next, film, liked, stars / 5 * edge.weight AS term
  // Lists compare item by item, so `because` is the liked film with the largest term.
  RETURN next, sum(term) AS score, max([liked, term, film])[2] AS because
}
WITH * WHERE NOT next.movieId IN seen
WITH * ORDER BY score DESC, next.movieId LIMIT 10
RETURN next.movieId AS movieId, next.title AS title, score, because.title AS because
