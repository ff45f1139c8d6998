// A film's themes
// $title: the film.
// Its countries and its six most used tags, each tag with the three best-known films that share it.
MATCH (film:Movie WHERE toLower(film.title) = toLower($title))
WITH film ORDER BY COUNT { (film)<-[:RATED|VIEWED]-() } DESC, film.movieId LIMIT 1
CALL (film) {
  MATCH path = (film)-[:FROM_COUNTRY]->()
  RETURN path
  UNION ALL
  MATCH own = (film)-[tagged:TAGGED]->(tag)
  WITH film, own, tagged, tag ORDER BY tagged.weight DESC, tag.name LIMIT 6
  CALL (film, tagged, tag) {
    MATCH shared = (film)-[tagged]->(tag)<-[:TAGGED]-(other)
    WITH shared ORDER BY COUNT { (other)<-[:RATED|VIEWED]-() } DESC, other.movieId LIMIT 3
    RETURN collect(shared) AS paths
  }
  UNWIND CASE paths WHEN [] THEN [own] ELSE paths END AS path
  RETURN path
}
RETURN path
