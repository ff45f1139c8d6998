from dataclasses import replace

import numpy as np
import pytest

from loader import sample as bundled
from recommender.models.blend import Blend, Mix, interest_of
from recommender.models.graph import Graph
from recommender.models.neighbors import DROPOUT, PENALTY, Neighbors
from recommender.models.ranking import hide_seen, top
from recommender.models.ratings import Ratings
from recommender.models.training import Training


@pytest.fixture(scope="module")
def training():
    dataset = bundled.read()
    return Training(Ratings.from_dataset(dataset), Graph.from_dataset(dataset))


def test_each_column_of_weights_is_a_ridge_regression_on_the_other_movies(training):
    interest = interest_of(training.ratings, 4)
    neighbors = Neighbors.fit(interest, most=40)
    x = interest.rows.toarray()[:, neighbors.movies].astype(float)
    others, gram = x[:, 1:], x[:, 1:].T @ x[:, 1:]
    direct = np.linalg.solve(gram + np.diag(DROPOUT * gram.diagonal() + PENALTY), others.T @ x[:, 0])
    np.testing.assert_allclose(neighbors.weights[:, 0], [0, *direct, 0], atol=1e-5)


def test_the_terms_add_up_to_the_score(training):
    blend = replace(training.blend, mix=Mix(makers=0, genres=0))
    histories = training.ratings.take(np.array([3, 4]))
    weighing = blend.weigh(histories, None)
    terms = blend.terms(weighing, histories, 1, np.arange(200))
    np.testing.assert_allclose(terms.sum(axis=1), weighing.scores[1], atol=1e-5)


def test_movies_past_the_dense_bound_are_still_recommended(training):
    blend = Blend.fit(training.ratings, training.graph, training.traits, training.popular, 0, most=20)
    assert blend.neighbors.weights.shape == (21, 21)
    listed = top(hide_seen(blend.scores(training.ratings), training.ratings), 10).values
    assert len(np.setdiff1d(listed, blend.neighbors.movies)) > 100
