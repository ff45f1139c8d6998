"""The saved query beside the usual collaborative one, on one server: the `likes` protocol in Cypher alone."""

import numpy as np
import pandas as pd

from benchmarks.common import duration, own_neo4j, row, scratch, timed, training_on
from benchmarks.graph import connect
from cypher import statement
from loader.core.packed import Ragged, starts_of
from recommender import Recommender
from recommender.evaluation import splits
from recommender.evaluation.metrics import hidden_stars, mean_and_error, ndcg

NEAREST_USERS = """
MATCH (me:User {userId: $userId})-[mine:RATED]->()<-[theirs:RATED]-(other)
%s
ORDER BY similarity DESC LIMIT $neighbors
MATCH (other)-[rated:RATED]->(next)
WITH me, next, sum(similarity * rated.rating) AS score
WHERE NOT (me)-[:RATED]->(next)
RETURN next.movieId AS movieId, next.title AS title, score ORDER BY score DESC LIMIT 10
"""
BY_STARS = """WITH me, other, sum(mine.rating * theirs.rating) AS product
WITH me, other, product / sqrt(COUNT { (other)-[:RATED]->() }) AS similarity"""
BY_COUNT = """WITH me, other, count(*) AS shared
WITH me, other, shared / sqrt(COUNT { (other)-[:RATED]->() }) AS similarity"""
QUERIES = {
    "`recommend.cypher`": (statement("browser/recommend"), None),
    "The 10 nearest users, by their stars": (NEAREST_USERS % BY_STARS, 10),
    "The 50 nearest users, by their stars": (NEAREST_USERS % BY_STARS, 50),
    "The 10 nearest users, by shared films alone": (NEAREST_USERS % BY_COUNT, 10),
}
SAMPLED = 300  # users; the nearest users' queries are too slow for all


def measure(driver, split, users, text, neighbors):
    def ask(user):
        records = driver.execute_query(text, userId=str(user), neighbors=neighbors, database_="neo4j").records
        return [int(record["movieId"]) for record in records]

    for user in users[:30]:  # to warm up the server
        ask(user)
    lists, times = zip(*(timed(lambda user=user: ask(user)) for user in split.users[users]), strict=True)
    listed, hidden = (
        Ragged(np.concatenate(lists), starts_of(np.array(list(map(len, lists))))),
        split.hidden.take(users),
    )
    gains = ndcg(hidden_stars(listed, hidden, 10) >= 4, hidden.likes(4).movies.lengths)
    return "{:.3f} ± {:.3f}".format(*mean_and_error(gains)), np.median(times), np.quantile(times, 0.95)


def main():
    split = splits.random_share(training_on("ml-1m").ratings, np.random.default_rng([0, 0]), share=0.2)
    train, tested = split.train, np.flatnonzero(split.hidden.likes(4).movies.lengths)
    sample = np.random.default_rng(0).choice(tested, SAMPLED, replace=False)
    with own_neo4j() as server, scratch() as home, connect(server) as driver:
        with Recommender(home, server=server) as recommender:
            recommender.load(
                pd.DataFrame({"user": train.users, "movie_id": train.movies.values, "rating": train.stars})
            )
            recommender.train()
        print("All users:", measure(driver, split, tested, *QUERIES["`recommend.cypher`"])[0])
        figures = {name: measure(driver, split, sample, *query) for name, query in QUERIES.items()}
    for name, (accuracy, median, slow) in figures.items():
        row(
            name,
            accuracy,
            duration(median),
            duration(slow),
            f"{median / figures['`recommend.cypher`'][1]:.0f}",
        )


if __name__ == "__main__":
    main()
