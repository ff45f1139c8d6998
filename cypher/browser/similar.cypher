// Similar films
// $title: the film.
// The ten most like it, as `reelgraph similar` lists them, and the people that each shares with it.
MATCH (film:Movie WHERE toLower(film.title) = toLower($title))
WITH film ORDER BY COUNT { (film)<-[:RATED|VIEWED]-() } DESC, film.movieId LIMIT 1
MATCH path = (film)-[similar:SIMILAR]->(other)
WITH film, other, path, similar.weight AS weight
ORDER BY weight DESC, other.movieId LIMIT 10
RETURN path, weight,
       [shared = (film)<-[:DIRECTED|ACTED_IN]-()-[:DIRECTED|ACTED_IN]->(other) | shared][..3] AS people
