"""The edges, against the dense algebra that they avoid."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from loader.core.packed import Ragged, starts_of
from loader.formats.sample import films as bundled
from recommender.models.numerics.blocks import Blocks
from recommender.models.ratings import Ratings
from recommender.models.training import Training
from recommender.models.walk import cooccurrence
from recommender.models.walk.cooccurrence import Cooccurrence
from recommender.models.walk.regression import FEWEST, fit_edges
from tests.fixtures import training_of

FILMS = 12


def random_gram(seed, kept):
    rng = np.random.default_rng(seed)
    x = (rng.random((FILMS, 20)) * (rng.random((FILMS, 20)) < 0.3)).astype(np.float32)
    shares = [[Cooccurrence.of(csr_array(users), kept)] for users in np.hsplit(x, [rng.integers(21)])]
    return Blocks(shares), x.astype(float) @ x.T, rng


@given(st.integers(0, 2**32), st.integers(0, FILMS))
def test_the_strongest_sources_are_those_of_the_whole_matrix(seed, kept):
    gram, dense, rng = random_gram(seed, kept)
    discounts, sizes = rng.random(FILMS, np.float32), rng.integers(1, FILMS, FILMS)
    sources, shared = cooccurrence.strongest(gram, discounts, sizes)
    np.fill_diagonal(dense, 0)
    for film, row in enumerate(dense):
        best = [other for other in np.argsort(-row * discounts)[: sizes[film]] if row[other]]
        assert sources[film].tolist() == sorted(best)
        np.testing.assert_allclose(shared[sources.span(film)], row[sources[film]], rtol=1e-5)


@given(st.integers(0, 2**32), st.integers(0, FILMS), st.integers(1, 200))
def test_each_films_weights_are_a_ridge_regression_on_its_sources(seed, kept, room):
    gram, dense, rng = random_gram(seed, kept)
    chosen = [np.flatnonzero(rng.random(FILMS) < 0.4) for _ in range(FILMS)]
    sources = Ragged(np.concatenate(chosen).astype(np.int32), starts_of(np.array(list(map(len, chosen)))))
    shared, penalties = np.float32(dense[sources.rows, sources.values]), 1 + rng.random(FILMS, np.float32)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cooccurrence, "ROOM", room)
        weights = cooccurrence.ridge_weights(gram, sources, shared, penalties)
    for film, own in enumerate(chosen):
        direct = np.linalg.solve(dense[np.ix_(own, own)] + np.diag(penalties[own]), dense[own, film])
        np.testing.assert_allclose(weights[sources.span(film)], direct, atol=1e-5)


def test_every_film_with_enough_ratings_has_a_few_edges_and_the_strongest_come_first():
    training = training_of(bundled.read())
    targets, weights = fit_edges(training)
    assert ((targets.lengths > 0) == (training.ratings.counts() >= FEWEST)).all()
    assert targets.lengths.max() == training.setting("graph.edges")
    assert (weights > 0).all() and (targets.rows != targets.values).all()
    assert all((np.diff(own) <= 0).all() for own in targets.split(weights))


def test_planted_pairs_are_found_however_many_films_there_are():
    films = 20_000
    fans = [{first: 5, first + 1: 5} for first in range(0, films, 2) for _ in range(FEWEST)]
    targets, _ = fit_edges(Training(Ratings.of(fans, films), None, np.arange(films)))
    assert targets.values.tolist() == (np.arange(films) ^ 1).tolist()


def test_a_double_has_its_originals_edges_and_none_leads_to_it():
    targets, _ = fit_edges(
        Training(Ratings.of([{0: 5, 2: 5}, {0: 4, 1: 4, 2: 5}, {0: 5, 2: 5}], 3), None, np.array([0, 0, 2]))
    )
    assert [targets[movie].tolist() for movie in range(3)] == [[2], [2], [0]]
