"""The trait model beside Surprise's SVD and myFM on one split: the time to fit, or with `accuracy` the error.

python -m benchmarks.traits [accuracy [DATA SET]...]
"""

import os
import subprocess
import sys
from functools import partial

import myfm
import numpy as np
import pandas as pd
import surprise
from scipy import sparse
from sklearn.preprocessing import normalize

from benchmarks.common import compare, row, scratch, timed, training_on
from recommender.evaluation import splits
from recommender.evaluation.metrics import mean_and_error
from recommender.evaluation.options import Experiment
from recommender.evaluation.ratings import forecast_hidden
from recommender.models.description import Description
from recommender.models.settings import SETTINGS
from recommender.models.training import Training
from recommender.models.traits.model import Traits

TRAITS, SWEEPS = (SETTINGS[f"traits.{name}"].default for name in ("rank", "sweeps"))
SETS = ("ml-1m", "ml-100k", "ml-latest-small")
SVD_GRID = [{"epochs": n, "penalty": penalty} for n in (25, 50) for penalty in (0.03, 0.05, 0.08, 0.12)]
FIRST_FIT = """
import time
from recommender.models.ratings import Ratings
from recommender.models.settings import SETTINGS
from recommender.models.training import Training
from recommender.models.traits import model, variational
started = time.perf_counter()
model.Traits.fit(Training(Ratings.of([{0: 5, 1: 1}, {0: 1}], 2), None, None), graph=False)
print(time.perf_counter() - started)
"""


def frame(ratings, users=None):
    users = ratings.users if users is None else users[ratings.users]
    return pd.DataFrame({"user": users, "movie": ratings.movies.values, "stars": ratings.stars})


def ours(split, graph, sweeps=SWEEPS):
    """This and the peers return their stars for the hidden ratings, and their time to fit."""
    model, seconds = timed(
        lambda: Traits.fit(Training(split.train, graph, None, changed={"traits.sweeps": sweeps}))
    )
    return forecast_hidden(model, split).stars, seconds


def svd(split, **settings):
    scale = surprise.Reader(rating_scale=(split.train.stars.min(), split.train.stars.max()))
    train = surprise.Dataset.load_from_df(frame(split.train), scale).build_full_trainset()
    model, seconds = timed(lambda: surprise.SVD(random_state=0, **settings).fit(train))
    hidden = frame(split.hidden, split.users)
    return np.array([model.predict(user, movie).est for user, movie, _ in hidden.values]), seconds


def tuned_svd(split, epochs, penalty):
    return svd(split, n_epochs=epochs, reg_all=penalty, lr_all=0.01, init_std_dev=0.02)


def factorization_machine(split, graph, sweeps):
    """myFM's ordered probit, given what the trait model's priors are: who rated what, genres and year."""
    rated = split.train.matrix()
    users = [sparse.eye(rated.shape[0]), normalize(rated)]
    described = np.hstack([graph.genre_matrix(), Description(graph).eras()])
    movies = [sparse.eye(rated.shape[1]), normalize(rated.T), sparse.csr_array(described)]

    def blocks(table):
        return [
            myfm.RelationBlock(table[side].tolist(), sparse.csr_matrix(sparse.hstack(parts), dtype=float))
            for side, parts in (("user", users), ("movie", movies))
        ]

    values, classes = np.unique(split.train.stars, return_inverse=True)
    fit = partial(myfm.MyFMOrderedProbit(TRAITS).fit, None, classes, blocks(frame(split.train)))
    model, seconds = timed(lambda: fit(n_iter=sweeps, group_shapes=[x.shape[1] for x in users + movies]))
    return model.predict_proba(None, blocks(frame(split.hidden, split.users))) @ values, seconds


def tenth_of(ratings):
    """The first split of `evaluate ratings`."""
    return splits.random_share(ratings, Experiment().generators(1)[0], share=0.1)


def rmse(said, split):
    return np.sqrt(np.mean((said - split.hidden.stars) ** 2))


def accuracy(name):
    data = training_on(name)
    split = tenth_of(data.ratings)
    validation = tenth_of(split.train)
    tuned = min(SVD_GRID, key=lambda settings: rmse(tuned_svd(validation, **settings)[0], validation))
    own, stars = ours(split, data.graph)[0], split.hidden.stars
    row(name, "Traits", f"{rmse(own, split):.4f}")
    for peer, fit in {
        "Surprise SVD, defaults": svd,
        f"Surprise SVD, {tuned}": partial(tuned_svd, **tuned),
        "myFM": partial(factorization_machine, graph=data.graph, sweeps=300),
    }.items():
        said = fit(split)[0]
        # The standard error of the difference from the trait model, paired by rating.
        error = mean_and_error((said - stars) ** 2 - (own - stars) ** 2)[1] / (2 * rmse(own, split))
        row(name, peer, f"{rmse(said, split):.4f} ± {error:.4f}")

    cold = [splits.new_movies(data.ratings, rng) for rng in Experiment().generators(3)]
    for label, graph in (("Unrated movies, described", data.graph.without_users_tags()), ("without", None)):
        row(name, label, f"{np.mean([rmse(ours(split, graph)[0], split) for split in cold]):.4f}")


def speed():
    data = training_on("ml-1m")
    split = tenth_of(data.ratings)
    ours(split, data.graph, 1)  # loads the compiled kernels
    for sweeps, peer, (said, theirs) in (
        (2, "Surprise SVD, tuned", tuned_svd(split, epochs=25, penalty=0.05)),
        (SWEEPS, "myFM, stopped after 30 sweeps", factorization_machine(split, data.graph, 30)),
    ):
        own, seconds = ours(split, data.graph, sweeps)
        work = f"Traits, {sweeps} sweeps, to RMSE {rmse(own, split):.3f}"
        compare(work, seconds, f"{peer}, to {rmse(said, split):.3f}", theirs)

    with scratch() as cache:
        command, empty_cache = [sys.executable, "-c", FIRST_FIT], os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        print(f"The first fit compiles for {float(subprocess.check_output(command, env=empty_cache)):.1f} s")


if __name__ == "__main__":
    if "accuracy" in sys.argv:
        for name in sys.argv[2:] or SETS:
            accuracy(name)
    else:
        speed()
