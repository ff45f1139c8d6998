"""On one Neo4j server: loading, the bulk read and `suggest`, each beside the usual way to do it."""

import neo4j
import numpy as np
import pandas as pd

from benchmarks.common import compare, data, own_neo4j, scratch, seconds
from recommender import Recommender
from recommender.store.neo4j import bulk
from recommender.store.neo4j.connection import Connection

MERGE_MOVIES = """
UNWIND $rows AS row
MERGE (m:Movie {movieId: row.movieId}) SET m.title = row.title
FOREACH (name IN split(row.genres, '|') | MERGE (g:Genre {name: name}) MERGE (m)-[:IN_GENRE]->(g))
"""
MERGE_RATINGS = """
UNWIND $rows AS row
MERGE (u:User {userId: row.userId})
MERGE (m:Movie {movieId: row.movieId})
MERGE (u)-[r:RATED]->(m) SET r.rating = row.rating
"""
RECORD_PER_RATING = "MATCH (u:User)-[r:RATED]->(m:Movie) RETURN u.userId, m.movieId, r.rating"
SHARED_LINKS = """
MATCH (u:User {userId: $userId})-[r:RATED]->(liked:Movie) WHERE r.rating >= 4
MATCH (liked)-[link:IN_GENRE|ACTED_IN|DIRECTED]-()-[:IN_GENRE|ACTED_IN|DIRECTED]-(other:Movie)
WITH u, other, sum(CASE type(link) WHEN 'IN_GENRE' THEN 5 WHEN 'ACTED_IN' THEN 3 ELSE 4 END) AS score
WHERE NOT (u)-[:RATED]->(other)
RETURN other.title, score ORDER BY score DESC LIMIT 10
"""


def merge_recipe(driver, folder, limit=None):
    """Constraints, then maps in batches of 10,000. Reading the files is left out of the peer's time."""
    options = {"sep": "::", "engine": "python", "encoding": "latin-1", "dtype": str, "usecols": [0, 1, 2]}
    movies = pd.read_csv(folder / "movies.dat", names=["movieId", "title", "genres"], **options)
    ratings = pd.read_csv(
        folder / "ratings.dat", names=["userId", "movieId", "rating"], nrows=limit, **options
    )
    rows = ratings.astype({"rating": float}).to_dict("records")

    def load():
        for label, key in (("User", "userId"), ("Movie", "movieId")):
            driver.execute_query(f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{label}) REQUIRE n.{key} IS UNIQUE")
        driver.execute_query(MERGE_MOVIES, rows=movies.to_dict("records"))
        for first in range(0, len(rows), 10_000):
            driver.execute_query(MERGE_RATINGS, rows=rows[first : first + 10_000])

    return seconds(load)


def wipe(driver):
    with driver.session() as session:
        session.run("MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 50000 ROWS").consume()
        session.run("MATCH (n) DELETE n").consume()


def main():
    with (
        own_neo4j() as server,
        scratch() as home,
        Recommender(home, server=server) as recommender,
        neo4j.GraphDatabase.driver(server.uri, auth=(server.username, server.password)) as driver,
    ):
        # A small round of each first, so that neither pays for warming up the JVM.
        merge_recipe(driver, data("ml-1m"), limit=100_000)
        wipe(driver)
        recommender.load(data("ml-100k"))
        wipe(driver)

        ours = seconds(lambda: recommender.load(data("ml-1m")))
        wipe(driver)
        compare("Load ML-1M into Neo4j", ours, "batched UNWIND + MERGE", merge_recipe(driver, data("ml-1m")))
        wipe(driver)

        recommender.load(data("ml-1m"), data("hetrec"))
        recommender.train()
        dataset, connection = recommender.store.read(), Connection(server)
        ours = seconds(lambda: bulk.read_ratings(connection, dataset.movies["movie_id"].tolist()), 3)
        theirs = seconds(
            lambda: driver.execute_query(RECORD_PER_RATING, result_transformer_=neo4j.Result.values)
        )
        compare("Read ML-1M's ratings from Neo4j", ours, "a record per rating", theirs)
        connection.close()

        # The first hundred users warm up both queries.
        for users in np.random.default_rng(0).choice(dataset.user_ids, (2, 100), replace=False).tolist():
            ours = seconds(lambda users=users: [recommender.recommend(user, model="rule") for user in users])
            theirs = seconds(
                lambda users=users: [driver.execute_query(SHARED_LINKS, userId=u) for u in users]
            )
        compare("`suggest` for one user, with reasons", ours / 100, "Neo4j's example query", theirs / 100)


if __name__ == "__main__":
    main()
