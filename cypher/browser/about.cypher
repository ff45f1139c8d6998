// Films about a theme
// $userId: whom they are for.
// $theme: any part of a tag, or of a plot.
// Ten films that the user has not seen. A tag counts for more than a plot; then the walk decides, and then fame.
MATCH (user:User {userId: toString($userId)})
CALL () {
  MATCH (tag:Tag WHERE tag.name CONTAINS toLower($theme))<-[:TAGGED]-(film:Movie)
  RETURN film, tag.name AS tag
  UNION ALL
  MATCH (film:Movie WHERE toLower(film.plot) CONTAINS toLower($theme))
  RETURN film, null AS tag
}
WITH user, film, collect(tag) AS tags
WHERE NOT (user)-[:RATED|VIEWED|WATCHED]->(film)
CALL (user, film) {
  MATCH (film)<-[edge:LEADS_TO]-(watched)
  MATCH (user)-[event:RATED|VIEWED|WATCHED]->(watched) WHERE coalesce(event.rating, 3.5) >= 3
  WITH edge, max(coalesce(event.rating, 3.5)) AS stars
  RETURN sum(stars / 5 * edge.weight) AS score
}
RETURN film.title AS title, film.year AS year, tags, [(film)-[:FROM_COUNTRY]->(country) | country.name] AS countries, score
ORDER BY tags = [], score DESC, coalesce(film.votes, 0) DESC, COUNT { (film)<-[:RATED|VIEWED]-() } DESC, film.movieId
LIMIT 10
