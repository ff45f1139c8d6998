// From film to film
// $title, $otherTitle: the two films.
// The shortest chain of actors and directors that joins them, of six people at most.
MATCH (film:Movie WHERE toLower(film.title) = toLower($title))
WITH film ORDER BY COUNT { (film)<-[:RATED|VIEWED]-() } DESC, film.movieId LIMIT 1
MATCH (other:Movie WHERE toLower(other.title) = toLower($otherTitle) AND other <> film)
WITH film, other ORDER BY COUNT { (other)<-[:RATED|VIEWED]-() } DESC, other.movieId LIMIT 1
MATCH path = shortestPath((film)-[:ACTED_IN|DIRECTED*..12]-(other))
RETURN path
