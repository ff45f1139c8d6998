"""The trait model beside Surprise's SVD and myFM, on the same splits: error, and time to fit."""

import os
import subprocess
import sys
import time

import myfm
import numpy as np
import pandas as pd
import surprise
from scipy import sparse

from benchmarks.common import compare, scratch, training_on
from recommender.evaluation import Options, splits
from recommender.evaluation.ratings import forecast_hidden
from recommender.models.traits.fit import SWEEPS, fit_traits

FIRST_FIT = """
import time
from recommender.models.ratings import Ratings
from recommender.models.traits.fit import fit_traits
started = time.perf_counter()
fit_traits(Ratings.of([{0: 5, 1: 1}, {0: 1}], 2), None, 4, 0)
print(time.perf_counter() - started)
"""


def timed(action):
    started = time.perf_counter()
    return action(), time.perf_counter() - started


def frame(ratings, users=None):
    users = ratings.users if users is None else users[ratings.users]
    return pd.DataFrame({"user": users, "movie": ratings.movies.values, "stars": ratings.stars})


def ours(split, graph, sweeps=SWEEPS):
    model, seconds = timed(lambda: fit_traits(split.train, graph, 4, 0, sweeps=sweeps))
    return forecast_hidden(model, split).stars, seconds


def svd(split):
    train = surprise.Dataset.load_from_df(frame(split.train), surprise.Reader(rating_scale=(0.5, 5)))
    train = train.build_full_trainset()
    model, seconds = timed(lambda: surprise.SVD(random_state=0).fit(train))
    return [
        model.predict(user, movie).est for user, movie, _ in frame(split.hidden, split.users).values
    ], seconds


def factorization_machine(split):
    def one_hot(table):
        columns = np.column_stack([table["user"], len(split.train) + table["movie"]]).ravel()
        shape = (len(table), len(split.train) + split.train.n_movies)
        return sparse.csr_matrix((np.ones(len(columns)), columns, np.arange(0, len(columns) + 1, 2)), shape)

    x, groups = one_hot(frame(split.train)), [len(split.train), split.train.n_movies]
    model = myfm.MyFMRegressor(rank=16)
    _, seconds = timed(
        lambda: model.fit(x, split.train.stars, n_iter=60, n_kept_samples=55, group_shapes=groups)
    )
    return model.predict(one_hot(frame(split.hidden, split.users))).clip(1, 5), seconds


def rmse(model, chosen, *arguments):
    """The mean error and the mean time over the splits."""
    runs = [(model(split, *arguments), split.hidden.stars) for split in chosen]
    return np.mean(
        [(np.sqrt(np.mean((said - stars) ** 2)), seconds) for (said, seconds), stars in runs], axis=0
    )


def main():
    with scratch() as cache:
        command, empty_cache = [sys.executable, "-c", FIRST_FIT], os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        print(f"The first fit compiles for {float(subprocess.check_output(command, env=empty_cache)):.1f} s")

    for name in ("ml-100k", "ml-latest-small", "ml-1m"):
        data = training_on(name)
        chosen = [splits.random_share(data.ratings, 0.1, rng) for rng in Options().generators(3)]
        ours(chosen[0], data.graph, 1)  # loads the compiled kernels
        (error, seconds), (peer_error, peer_seconds) = rmse(ours, chosen, data.graph), rmse(svd, chosen)
        compare(
            f"Traits on {name}, RMSE {error:.4f}", seconds, f"Surprise SVD, {peer_error:.4f}", peer_seconds
        )

        cold = [splits.new_movies(data.ratings, rng) for rng in Options().generators(3)]
        with_graph, without = (rmse(ours, cold, graph)[0] for graph in (data.graph, None))
        print(f"Unrated movies of {name}: RMSE {with_graph:.4f} with genres and years, {without:.4f} without")

    quick_error, quick_seconds = rmse(ours, chosen, data.graph, 2)
    work = f"Traits on ml-1m, 2 sweeps, RMSE {quick_error:.4f}"
    compare(work, quick_seconds, f"Surprise SVD, {peer_error:.4f}", peer_seconds)
    peer_error, peer_seconds = rmse(factorization_machine, chosen)
    compare(f"Traits on ml-1m, RMSE {error:.4f}", seconds, f"myFM, {peer_error:.4f}", peer_seconds)


if __name__ == "__main__":
    main()
