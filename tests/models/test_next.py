from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from loader.core.packed import Ragged
from recommender import Recommender
from recommender.models.next import counting
from recommender.models.next.model import Next
from recommender.models.next.network import Network
from recommender.models.numerics.blocks import Blocks
from recommender.models.protocol import Scope
from recommender.models.ratings import Ratings
from recommender.models.training import Training
from tests.fixtures import bare_graph

HISTORIES = st.lists(st.lists(st.integers(0, 11), max_size=10, unique=True), min_size=1, max_size=8)


def in_order(histories, n_movies):
    times = [{movie: float(step) for step, movie in enumerate(own)} for own in histories]
    return Ratings.of([dict.fromkeys(sorted(own), 4.0) for own in histories], n_movies, times)


@given(HISTORIES, st.integers(1, 5))
def test_the_counts_are_those_of_every_pair(histories, window):
    expected = np.zeros((12, 12, counting.N_WAYS))
    for own in histories:
        for at, source in enumerate(own):
            for step in range(1, min(window + 1, len(own) - at)):
                fading = np.exp((1 - step) / counting.FADING)
                expected[source, own[at + step]] += step == 1, fading, 0, 0.25
                expected[own[at + step], source] += 0, 0, fading, 0.25
    shares = Blocks([[in_order(own, 12).in_order().movies] for own in (histories[::2], histories[1::2])])
    targets, counts = counting.count(shares, np.full(12, 8), np.full(12, 12), window)
    found = np.zeros_like(expected)
    found[targets.rows, targets.values] = counts
    np.testing.assert_allclose(found, expected, rtol=0.01)


def test_a_film_keeps_its_strongest_edges():
    histories = Ragged(np.array([0, 1, 0, 2, 0, 2, 0, 3]), np.arange(0, 9, 2))
    assert counting.count(Blocks([[histories]]), np.full(4, 4), np.ones(4, int), 3)[0][0].tolist() == [2]


def test_the_gradients_are_those_of_the_loss():
    rng = np.random.default_rng(0)
    signals, chosen = rng.normal(size=(6, 5, 3)), rng.integers(5, size=6)
    network = Network(np.zeros(3), np.ones(3), *(rng.normal(size=shape) for shape in [(3, 4), 4, 4, 3]))

    def loss(network):
        return -np.log(network.chances(signals)[np.arange(6), chosen]).sum()

    for field, gradient in zip(fields(Network)[2:], network.gradients(signals, chosen), strict=True):
        step = 1e-6 * rng.normal(size=gradient.shape)
        moved = replace(network, **{field.name: getattr(network, field.name) + step})
        assert loss(moved) - loss(network) == pytest.approx((gradient * step).sum(), rel=1e-3)


def test_planted_steps_are_found_however_many_films_there_are():
    films = 90_000
    ratings = in_order([[first + 2, first, first + 1] for first in range(0, films, 90)] * 3, films)
    model = Next.fit(Training(ratings, bare_graph(films), np.arange(films)))
    scores = model.score(in_order([[92], [89_912, 89_910]], films), Scope())
    assert scores.values.argmax(axis=1).tolist() == [90, 89_911]
    assert len(model.signals.transitions.pulls) < 10_000


def test_next_beats_the_published_transformer_on_ml_1m(data_dir):
    with Recommender() as films:
        films.load(data_dir / "ml-1m-timed")
        rows = {row.model: row for row in films.evaluate("next", models=["next"], set=["ease.penalty=100"])}
    assert rows["next"].users == 6040 and rows["next"].ndcg > rows["SASRec+ (published)"].ndcg == 0.186
