// Recommend films like these
// $titles: a list of liked films. Each is a whole title, with or without its year, or id:47.
// The walk of "Recommend films", for someone who gave five stars to each of these.
UNWIND $titles AS title
CALL (title) {
  MATCH (film:Movie)
  WHERE title = 'id:' + film.movieId OR any(name IN [film.title] + coalesce(film.aliases, [])
        WHERE toLower(title) IN [toLower(name), toLower(name) + ' (' + film.year + ')'])
  RETURN film
  ORDER BY toLower(film.title) <> toLower(title), COUNT { (film)<-[:RATED|VIEWED]-() } DESC, film.movieId LIMIT 1
}
WITH collect(DISTINCT film) AS liked, collect(coalesce(film.sameAs, film.movieId)) AS seen
UNWIND liked AS film
MATCH (film)-[edge:LEADS_TO]->(next WHERE NOT next.movieId IN seen)
WITH next, sum(edge.weight) AS score, max([edge.weight, film.title])[1] AS because
RETURN next.movieId AS movieId, next.title AS title, score, because
ORDER BY score DESC, movieId LIMIT 10
