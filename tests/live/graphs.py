"""Graphs that someone else's application wrote, and a way to see that they have not changed."""

import json
import random

import pandas as pd

from tests.fixtures import query

RENAMED = {
    "user": {"label": "Customer", "key": "id"},
    "movie": {"label": "Title", "key": "title id", "title": "name", "year": "released"},
    "rating": {"type": "SCORED", "stars": "score", "scale": 10, "time": "at"},
    "view": {"type": "PLAYED", "time": "at"},
    "genre": {"label": "Category", "key": "id", "name": "label", "type": "CONTAINS"},
    "director": {"label": "Crew", "key": "id", "name": "fullName", "type": "MADE_BY"},
}
RENAMING = """
MATCH (n)
WITH n, properties(n) AS old, labels(n) AS labels
REMOVE n:$(labels)
FOREACH (_ IN CASE WHEN 'User' IN labels THEN [1] END | SET n:Customer, n = {id: toInteger(old.userId)})
FOREACH (_ IN CASE WHEN 'Genre' IN labels THEN [1] END | SET n:Category, n = {id: id(n), label: old.name})
FOREACH (_ IN CASE WHEN 'Person' IN labels THEN [1] END |
  SET n:Crew, n = {id: toInteger(old.tmdbId), fullName: old.name})
FOREACH (_ IN CASE WHEN 'Movie' IN labels THEN [1] END | SET n:Title,
  n = {`title id`: toInteger(old.movieId), name: old.title,
       released: date({year: old.year}), runtime: old.runtime})
WITH count(*) AS nodes
MATCH (a)-[r:RATED|IN_GENRE|DIRECTED]->(b)
FOREACH (_ IN CASE WHEN r:RATED THEN [1] END |
  CREATE (a)-[:SCORED {score: toInteger(r.rating * 2), at: datetime({epochSeconds: r.timestamp})}]->(b))
FOREACH (_ IN CASE WHEN r:IN_GENRE THEN [1] END | CREATE (b)-[:CONTAINS]->(a))
FOREACH (_ IN CASE WHEN r:DIRECTED THEN [1] END | CREATE (b)-[:MADE_BY]->(a))
DELETE r
WITH count(*) AS edges
MATCH (u:Customer), (m:Title) WITH u, m ORDER BY u.id, m.`title id` LIMIT 1
MATCH (u)-[:SCORED]->(seen) WITH u, seen ORDER BY seen.`title id` LIMIT 1
CREATE (u)-[:PLAYED {at: datetime('2020-01-01T00:00Z')}]->(seen)
"""


def example_graph(server, folder):
    """Neo4j's `recommendations` example, as far as the folder has it."""
    without_reelgraphs_indexes(server)

    def write(name, text):
        rows = json.loads(pd.read_csv(folder / f"{name}.csv").to_json(orient="records"))
        query(server, f"UNWIND $rows AS row {text}", rows=rows)

    write(
        "movies",
        """CREATE (m:Movie {movieId: toString(row.movieId), title: row.title, year: row.year, plot: row.plot,
                 runtime: row.runtime, imdbId: right('000000' + row.movie_imdbId, 7),
                 tmdbId: toString(row.movie_tmdbId), imdbRating: row.imdbRating, released: row.released,
                 languages: split(row.languages, '|'), plotEmbedding: [at IN range(1, 300) | 0.5]})
           FOREACH (name IN split(row.genres, '|') |
             MERGE (g:Genre {name: name}) CREATE (m)-[:IN_GENRE]->(g))""",
    )
    write(
        "persons",
        "CREATE (:Person {tmdbId: toString(row.person_tmdbId), name: row.name, born: date(row.born)})",
    )
    credit = (
        "MATCH (p:Person {tmdbId: toString(row.person_tmdbId)}), (m:Movie {movieId: toString(row.movieId)})"
    )
    write("acted_in", f"{credit} SET p:Actor CREATE (p)-[:ACTED_IN {{role: row.role}}]->(m)")
    write("directed", f"{credit} SET p:Director CREATE (p)-[:DIRECTED]->(m)")
    write(
        "ratings",
        """MATCH (m:Movie {movieId: toString(row.movieId)})
           MERGE (u:User {userId: toString(row.userId)}) ON CREATE SET u.name = row.name
           CREATE (u)-[:RATED {rating: row.rating, timestamp: row.timestamp}]->(m)""",
    )


def small_graph(server):
    """Thirty films and customers, under the names of RENAMED."""
    without_reelgraphs_indexes(server)
    chance = random.Random(0)
    query(
        server,
        """UNWIND range(1, 30) AS id
           CREATE (:Customer {id: id}), (m:Title {`title id`: id, name: 'Film ' + id, released: 1990 + id})
           MERGE (g:Category {id: id % 3, label: 'Genre ' + id % 3}) CREATE (g)-[:CONTAINS]->(m)
           MERGE (d:Crew {id: id % 7, fullName: 'Director ' + id % 7}) CREATE (m)-[:MADE_BY]->(d)
           WITH count(*) AS films
           UNWIND $rows AS row MATCH (u:Customer {id: row[0]}), (m:Title {`title id`: row[1]})
           CREATE (u)-[:PLAYED {at: 1700000000000}]->(m)
           WITH u, m, row WHERE row[1] = 2 CREATE (u)-[:SCORED {score: 8, at: 1700000000000}]->(m)""",
        rows=[(user, film) for user in range(1, 31) for film in chance.sample(range(1, 31), 8)],
    )


def without_reelgraphs_indexes(server):
    """The tests share a server, on which earlier ones left theirs."""
    for kind, plural in [("CONSTRAINT", "CONSTRAINTS"), ("INDEX", "INDEXES")]:
        for row in query(server, f"SHOW {plural} YIELD name WHERE name STARTS WITH 'reelgraph_'"):
            query(server, f"DROP {kind} {row['name']}")


def schema_file(folder, sections):
    lines = []
    for section, fields in sections.items():
        lines += [f"[{section}]", *(f"{field} = {json.dumps(value)}" for field, value in fields.items())]
    (folder / "schema.toml").write_text("\n".join(lines))
    return folder / "schema.toml"


def snapshot(server):
    return [
        query(server, "MATCH (n) RETURN elementId(n) AS id, labels(n), properties(n) ORDER BY id"),
        query(
            server,
            "MATCH (a)-[r]->(b) RETURN elementId(r) AS id, elementId(a), type(r), r {.*}, elementId(b) "
            "ORDER BY id",
        ),
        query(server, "SHOW INDEXES YIELD name"),
        query(server, "SHOW CONSTRAINTS YIELD name"),
    ]
