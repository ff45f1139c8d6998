"""The main jobs on ML-1M and the embedded store, each beside the library that people would use instead."""

import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
from implicit.als import AlternatingLeastSquares
from rectools.dataset import Dataset
from rectools.models import EASEModel
from scipy import sparse
from threadpoolctl import threadpool_limits

from benchmarks.common import compare, data, environment_of, scratch, seconds, training_on
from recommender import Recommender
from recommender.models.blend import Blend

ONE_SCRIPT = """
import sys, implicit, pandas, scipy.sparse, surprise
names = ["user", "movie", "stars"]
table = pandas.read_csv(sys.argv[1], sep="::", engine="python", names=names, usecols=[0, 1, 2])
likes = table[table.stars >= 4]
matrix = scipy.sparse.csr_matrix(([1.0] * len(likes), (likes.user, likes.movie)))
als = implicit.als.AlternatingLeastSquares(128)
als.fit(matrix)
svd = surprise.SVD().fit(surprise.Dataset.load_from_df(table, surprise.Reader()).build_full_trainset())
print([svd.predict(1, movie).est for movie in als.recommend(1, matrix[1])[0]])
"""


def python(*arguments):
    subprocess.run(
        [sys.executable, *map(str, arguments)], env=environment_of(None), capture_output=True, check=True
    )


def whole_processes(home):
    def first_list():
        for command in (["load", data("ml-1m"), "--replace"], ["train"], ["recommend", 1]):
            python("-m", "recommender", *command, "--home", home)

    first_list()  # compiles the kernels, once for an installation
    theirs = seconds(lambda: python("-c", ONE_SCRIPT, data("ml-1m") / "ratings.dat"), 3)
    compare("Files to first list", seconds(first_list, 3), "pandas, implicit ALS and Surprise SVD", theirs)
    ours = seconds(lambda: python("-m", "recommender", "recommend", 1, "--home", home), 21)
    compare(
        "`reelgraph recommend 1`",
        ours,
        '`python -c "import numpy"`',
        seconds(lambda: python("-c", "import numpy"), 21),
    )


def beside_rectools(recommender, training):
    ratings = training.ratings
    table = {
        "user_id": ratings.users,
        "item_id": ratings.movies.values,
        "weight": 1.0,
        "datetime": pd.Timestamp(0),
    }
    dataset, ease = Dataset.construct(pd.DataFrame(table)), EASEModel()
    parts = ratings, training.graph, training.traits, training.popular, 0
    ours = seconds(lambda: Blend.fit(*parts), 3)
    compare("Fitting the item-to-item weights", ours, "RecTools EASE", seconds(lambda: ease.fit(dataset), 3))

    theirs = seconds(lambda: ease.recommend(np.arange(len(ratings)), dataset, 10, filter_viewed=True), 3)
    for work, reasons in (("with stars", False), ("with stars and reasons", True)):
        ours = seconds(lambda reasons=reasons: list(recommender.recommend_all(reasons=reasons)), 3)
        compare(f"Lists for all users, {work}", ours, "RecTools EASE", theirs)


def beside_implicit(recommender, training):
    likes, movie_ids = training.ratings.likes(4), recommender.store.read().movies["movie_id"]
    als = AlternatingLeastSquares(128, random_state=0)
    als.fit(sparse.csr_matrix(likes.matrix()), show_progress=False)
    histories = [likes.movies[user][:10] for user in np.flatnonzero(likes.movies.lengths >= 10)[:300]]
    named = [[f"id:{movie_id}" for movie_id in movie_ids[history]] for history in histories]
    rows = [sparse.csr_matrix((np.ones(10), history, [0, 10]), (1, likes.n_movies)) for history in histories]
    for threads, setting in ((None, "default threads"), (1, "BLAS on one thread")):
        with threadpool_limits(threads, "blas"):
            theirs = seconds(lambda: [als.recommend(0, row, recalculate_user=True) for row in rows], 3)
            ours = seconds(lambda: [recommender.recommend(like=like) for like in named], 3)
        compare(
            f"A new person's list, {setting}",
            ours / len(rows),
            "implicit, `recalculate_user`",
            theirs / len(rows),
        )


def main():
    warnings.simplefilter("ignore")  # implicit's advice on threads, which is measured both ways
    with scratch() as home, Recommender(home, server="embedded") as recommender:
        whole_processes(home)
        training = training_on("ml-1m")
        beside_rectools(recommender, training)
        beside_implicit(recommender, training)


if __name__ == "__main__":
    main()
