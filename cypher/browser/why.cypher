// Why this film
// $userId: whom it is for.
// $title: the film.
// Paths from the user, through films they liked, to this one: by way of up to five of its people and
// genres, people first, with two liked films for each.
MATCH (film:Movie WHERE toLower(film.title) = toLower($title))
WITH film ORDER BY COUNT { (film)<-[:RATED|VIEWED]-() } DESC, film.movieId LIMIT 1
WITH film, [(film)-[:DIRECTED|ACTED_IN|IN_GENRE]-(related) | related] AS related
CALL () { MATCH (state:Reelgraph) RETURN state.likeFrom AS likeFrom }
MATCH (user:User {userId: toString($userId)})-[event:RATED|VIEWED]->(liked WHERE liked <> film)
WITH film, related, user, liked, likeFrom, max([coalesce(event.rating, 0), event])[1] AS rated
WHERE coalesce(rated.rating >= likeFrom, true)  // a view counts as a like, unless a rating says otherwise
WITH film, related, user, rated, liked
ORDER BY coalesce(rated.rating, 0) DESC, liked.movieId
UNWIND [(liked)-[link:DIRECTED|ACTED_IN|IN_GENRE]-(shared WHERE shared IN related) |
        {rated: rated, link: link, shared: shared}] AS step
WITH film, user, step.shared AS shared, collect(step) AS steps
ORDER BY shared:Genre, size(steps) DESC, shared.name LIMIT 5
UNWIND steps[..2] AS step
WITH film, user, shared, step.rated AS rated, step.link AS link
MATCH path = (user)-[rated]->()-[link]-(shared)-[:DIRECTED|ACTED_IN|IN_GENRE]-(film)
RETURN path
