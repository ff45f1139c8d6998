// Find a film
// $title: any part of a title. The other queries want the whole of it, as it is spelled here.
MATCH (film:Movie)
WHERE toLower(film.title) CONTAINS toLower($title)
RETURN film.title AS title, film.year AS year, COUNT { (film)<-[:RATED|VIEWED]-() } AS ratings
ORDER BY ratings DESC, film.movieId
LIMIT 20
