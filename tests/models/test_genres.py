import tracemalloc
from dataclasses import replace
from math import prod

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from loader.core.dataset import Dataset
from loader.core.schema import GENRE
from loader.formats.sample import films as sample
from recommender.models.genres.audience import Audience, labels_of
from recommender.models.genres.bernoulli import Bernoulli
from recommender.models.genres.ridge import Ridge
from recommender.models.graph import Graph
from recommender.models.numerics.blocks import itself
from recommender.models.ratings import Ratings
from tests.fixtures import training_of

LABELS = np.array([[1, 0, 0], [1, 1, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0]], np.float32)


def audience_of(dataset):
    return Audience.fit(training_of(dataset))


@given(arrays(float, (4, 5), elements=st.sampled_from([0, 0.5, 1, 2.5, 3, 4, 4.5, 5])))
def test_log_space_equals_the_literal_product_of_equation_2(stars):
    ratings = Ratings.of([{m: r for m, r in enumerate(row) if r} for row in stars], 5)
    log_joint = Bernoulli.of(ratings.blocks()).log_joint(LABELS, np.arange(5) < 4, np.array([4]))
    users, taught = range(4), range(4)
    for star in range(1, 6):
        v = np.ceil(stars) == star
        for g in range(3):
            share = [LABELS[m, g] / LABELS[m].sum() for m in taught]
            votes = [sum(v[u, m] * share[m] for m in taught) for u in users]
            rate = [(1 + votes[u]) / (len(users) + sum(votes)) for u in users]
            likelihood = prod(rate[u] if v[u, 4] else 1 - rate[u] for u in users)
            assert np.exp(log_joint[star - 1, 0, g]) == pytest.approx(likelihood * sum(share) / 4, rel=1e-5)


def test_the_iterative_ridge_is_close_to_the_direct_solution():
    dataset = sample.read()
    ridge, (_, labels) = Ridge.fit(training_of(dataset)), labels_of(Graph.from_dataset(dataset))
    taught = np.arange(len(labels)) % 5 > 0
    (rows,) = ridge.audiences.shares.gather(itself)
    features = np.hstack([(rows @ np.eye(rows.width)).T, ridge.reception])
    kernel, means = features @ features[taught].T, labels[taught].mean(axis=0)
    direct = kernel @ np.linalg.solve(
        kernel[taught] + ridge.penalty * np.eye(taught.sum()), labels[taught] - means
    )
    assert np.abs(ridge.scores(labels, taught[None])[0] - (direct + means)).mean() < 0.01


def test_a_movies_own_label_has_no_part_in_its_prediction():
    dataset = sample.read()
    movie_id = dataset.movies["movie_id"][7]
    others = dataset.links[GENRE][dataset.links[GENRE]["movie_id"] != movie_id]
    relabeled = pd.concat([others, pd.DataFrame({"movie_id": [movie_id], "genre": ["Western"]})])
    before, after = (
        audience_of(dataset),
        audience_of(replace(dataset, links={**dataset.links, GENRE: relabeled})),
    )
    for model in ("ridge", "bernoulli"):
        np.testing.assert_allclose(getattr(before, model)[7], getattr(after, model)[7], atol=1e-6)
    assert not np.allclose(before.ridge, after.ridge, atol=1e-3)


def test_memory_grows_with_the_ratings_not_with_movies_squared():
    rng, movies = np.random.default_rng(0), 30_000
    ids = np.arange(movies).astype(str)
    ratings = pd.DataFrame({"user_id": rng.integers(0, movies, 60_000), "movie_id": rng.choice(ids, 60_000)})
    dataset = Dataset.of(
        "wide",
        pd.DataFrame({"movie_id": ids, "title": ids}),
        ratings.drop_duplicates().assign(rating=4),
        {GENRE: pd.DataFrame({"movie_id": ids, "genre": rng.choice(["A", "B"], movies)})},
    )
    tracemalloc.start()
    audience_of(dataset)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < movies**2 / 5  # a twentieth of one dense float32 matrix
