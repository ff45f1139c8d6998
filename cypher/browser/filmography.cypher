// A person's films
// $name: an actor or director.
// Their 25 most rated credits. Someone who both acts and directs is two nodes.
MATCH (person:Actor|Director WHERE toLower(person.name) = toLower($name))
MATCH path = (person)-[:ACTED_IN|DIRECTED]->(film)
RETURN path
ORDER BY COUNT { (film)<-[:RATED|VIEWED]-() } DESC, film.movieId
LIMIT 25
