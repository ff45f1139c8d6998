"""The main jobs on ML-1M and the embedded store, each beside the library that people would use instead."""

import subprocess
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from rectools.dataset import Dataset
from rectools.models import EASEModel
from scipy import sparse
from threadpoolctl import threadpool_limits

from benchmarks import rivals
from benchmarks.common import compare, data, environment_of, scratch, seconds, training_on
from recommender import Recommender
from recommender.models.blend.model import Blend
from recommender.models.traits.model import Traits

EASE_PENALTY = 400  # as benchmarks.ranking tunes it
ALS = {"factors": 64, "penalty": 30, "alpha": 2}  # it tunes to 256 factors, which are slower
LIST_SCRIPT = """
import os
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import sys, implicit, pandas, scipy.sparse
table = pandas.read_csv(sys.argv[1], sep=":", usecols=[0, 2, 4], names=["user", "movie", "stars"])
matrix = scipy.sparse.csr_matrix((table.stars / 5, (table.user, table.movie)), dtype="float32")
als = implicit.als.AlternatingLeastSquares({factors}, {penalty}, {alpha})
als.fit(matrix, show_progress=False)
print(movies := als.recommend(1, matrix[1])[0])
""".format(**ALS)
STARS_SCRIPT = """
import surprise
svd = surprise.SVD().fit(surprise.Dataset.load_from_df(table, surprise.Reader()).build_full_trainset())
print([svd.predict(1, movie).est for movie in movies])
"""


def python(*arguments):
    subprocess.run(
        [sys.executable, *map(str, arguments)], env=environment_of(None), capture_output=True, check=True
    )


def at_its_best(action):
    """A peer's time with BLAS on one thread or on all, whichever suits it."""
    with threadpool_limits(1, "blas"):
        on_one = seconds(action, 3)
    return min(on_one, seconds(action, 3))


def whole_processes(home):
    reelgraph = partial(python, "-m", "recommender")

    def first_list():
        for command in (["load", data("ml-1m"), "--replace"], ["train"], ["recommend", 1]):
            reelgraph(*command, "--home", home)

    first_list()  # compiles the kernels, once for an installation
    ours = seconds(first_list, 3)
    for peer, script in {
        "One script: pandas, implicit ALS, Surprise SVD": LIST_SCRIPT + STARS_SCRIPT,
        "The same without Surprise, so without stars": LIST_SCRIPT,
    }.items():
        theirs = seconds(partial(python, "-c", script, data("ml-1m") / "ratings.dat"), 3)
        compare("Files to first list: `load`, `train`, `recommend`", ours, peer, theirs)
    ours = seconds(partial(reelgraph, "recommend", 1, "--home", home), 11)
    floor = seconds(partial(python, "-c", "import numpy"), 11)
    compare("`reelgraph recommend 1`, the whole process", ours, '`python -c "import numpy"`, a floor', floor)


def in_process(recommender, training):
    ratings = training.ratings
    matrix = rivals.reader(training, **rivals.INPUT)(ratings)
    table = {"user_id": ratings.users, "item_id": matrix.indices, "weight": matrix.data}
    dataset = Dataset.construct(pd.DataFrame(table).assign(datetime=pd.Timestamp(0)))
    ease, als = EASEModel(EASE_PENALTY), rivals.als(training, **rivals.INPUT, **ALS).model

    def fit_blend():
        fresh = replace(training)  # which has fitted nothing yet
        fresh.reuse(Traits.fit, training.once(Traits.fit))
        Blend.fit(fresh)

    ours = seconds(fit_blend, 3)
    for peer, fit in {
        "RecTools EASE": partial(ease.fit, dataset),
        "EASE in SciPy and Numba": partial(rivals.Ease.fit, training, EASE_PENALTY, **rivals.INPUT),
    }.items():
        compare("Fitting `blend`, less the traits", ours, peer, at_its_best(fit))

    all_lists(recommender, ease, dataset, als, matrix)
    tuned = rivals.als(training, **rivals.INPUT, **ALS | {"factors": 256}).model
    single_lists(recommender, ratings, matrix, {"64 factors": als, "256, as tuned": tuned})


def all_lists(recommender, ease, dataset, als, matrix):
    users = np.arange(matrix.shape[0])
    list(recommender.recommend_all())  # compiles, once for an installation
    ours = seconds(lambda: list(recommender.recommend_all(reasons=False)), 5)
    by_ease = at_its_best(partial(ease.recommend, users, dataset, 10, filter_viewed=True))
    by_als = at_its_best(partial(als.recommend, users, matrix))
    compare("Lists for all users, with stars", ours, "implicit ALS, ids and scores only", by_als)
    compare("The same", ours, "RecTools EASE, ids and scores only", by_ease)
    ours = seconds(lambda: list(recommender.recommend_all()), 5)
    compare("The same, with reasons", ours, "The same", by_ease)


def single_lists(recommender, ratings, matrix, peers):
    dataset, likes = recommender.store.read(), ratings.likes(4)
    users = np.random.default_rng(0).choice(np.flatnonzero(likes.movies.lengths >= 10), 500, replace=False)
    tens = [likes.movies[user][:10] for user in users]
    named = [[f"id:{movie_id}" for movie_id in dataset.movies["movie_id"][ten]] for ten in tens]
    jobs = {
        "A new person's list from ten films, with stars": (
            [partial(recommender.recommend, like=like, reasons=False) for like in named],
            [sparse.csr_matrix((np.ones(10), ten, [0, 10]), (1, likes.n_movies)) for ten in tens],
        ),
        "A stored user's list, with stars and reasons": (
            [partial(recommender.recommend, user) for user in dataset.user_ids[users]],
            [matrix[user] for user in users],
        ),
    }
    for work, (calls, rows) in jobs.items():
        ours = seconds(partial(call_each, calls), 5) / len(users)
        for size, als in peers.items():
            als.num_threads = 1  # one row is too little to share out
            calls = [partial(als.recommend, 0, row, recalculate_user=True) for row in rows]
            theirs = at_its_best(partial(call_each, calls)) / len(users)
            compare(work, ours, f"implicit's `recalculate_user`, {size}", theirs)


def call_each(calls):
    for call in calls:
        call()


if __name__ == "__main__":
    with scratch() as home, Recommender(home, server="embedded") as recommender:
        whole_processes(home)
        in_process(recommender, training_on("ml-1m"))
