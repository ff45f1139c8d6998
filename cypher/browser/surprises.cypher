// Genre surprises
// No parameters.
// Films with 20 ratings or more whose audience suggests a genre that they do not list, the surest first.
MATCH (film:Movie)
WHERE COUNT { (film)<-[:RATED|VIEWED]-() } >= 20
CALL (film) {
  MATCH (film)-[perceived:PERCEIVED_AS]->(genre)
  RETURN genre.name AS perceivedAs, perceived.probability AS probability
  ORDER BY probability DESC
  LIMIT 1
}
WITH film, perceivedAs, probability,
     COLLECT { MATCH (film)-[:IN_GENRE]->(genre) RETURN genre.name AS name ORDER BY name } AS listed
WHERE listed <> [] AND NOT perceivedAs IN listed
WITH * ORDER BY probability DESC, film.movieId LIMIT 15
RETURN film.title AS title, film.year AS year, listed, perceivedAs, round(probability, 2) AS probability
