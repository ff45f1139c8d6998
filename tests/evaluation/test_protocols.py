from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.calibration import calibration_curve
from sklearn.metrics import ndcg_score

from recommender import Recommender
from recommender.evaluation import metrics, splits
from recommender.evaluation.protocols import PROTOCOLS
from recommender.models.numerics.top import top
from recommender.models.ratings import Ratings
from tests.fixtures import run, run_json

SEEDS = st.integers(0, 2**32)


def random_ratings(rng, users=30, movies=40):
    picks = [rng.choice(movies, rng.integers(1, movies), replace=False) for _ in range(users)]
    return Ratings.of([{movie: rng.integers(1, 6) for movie in own} for own in picks], movies)


@given(SEEDS)
def test_ndcg_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    hidden, scores = random_ratings(rng), rng.random((30, 40))
    hits = metrics.hidden_stars(top(scores, 10), hidden, 10) > 0
    expected = ndcg_score(hidden.matrix().toarray(), scores, k=10)
    assert metrics.ndcg(hits, hidden.movies.lengths).mean() == pytest.approx(expected)


@given(SEEDS)
def test_calibration_agrees_with_scikit_learn(seed):
    probability, draw = np.random.default_rng(seed).random((2, 200))
    said, seen, _ = metrics.calibration_curve(probability, draw < probability)
    np.testing.assert_allclose([seen, said], calibration_curve(draw < probability, probability, n_bins=10))


@given(SEEDS)
@pytest.mark.parametrize(
    "splitter",
    [
        partial(splits.random_share, share=0.2),
        partial(splits.holdout, like_from=4),
        splits.new_movies,
        splits.by_user,
    ],
)
def test_no_hidden_rating_is_learned_from_or_given(splitter, seed):
    rng = np.random.default_rng(seed)
    split = splitter(random_ratings(rng), rng)
    assert len(split.hidden.stars)
    for known in (split.train.take(split.users), split.given):
        assert not (known.matrix() * split.hidden.matrix()).nnz


@given(SEEDS)
def test_newcomers_give_five_likes_and_are_not_trained_on(seed):
    rng = np.random.default_rng(seed)
    ratings = random_ratings(rng, users=100)
    split = splits.newcomers(ratings, rng, like_from=4)
    assert (split.given.movies.lengths == 5).all() and (split.given.stars >= 4).all()
    assert len(split.train) == 80
    trained = {(*split.train.movies[u], *split.train.stars[split.train.movies.span(u)]) for u in range(80)}
    assert not any(
        (*ratings.movies[u], *ratings.stars[ratings.movies.span(u)]) in trained for u in split.users
    )


@pytest.mark.parametrize("protocol", ["likes", "new-user", "taste", "new-movie", "recbole", "holdout"])
def test_the_baselines_stand_beside_every_model_and_the_store_is_unchanged(sample, protocol):
    before = sample.store.state()
    rows = run_json("evaluate", protocol, "--model", "blend", "--repeats", 1, "--home", sample.home)
    assert [row["model"] for row in rows] == ["blend", "ease", "recently-popular", "popular"]
    metric = list(rows[0])[1]
    assert rows[0][metric] > rows[-1][metric] and rows[0][f"{metric}_se"] > 0
    assert rows[0]["coverage"] > rows[-1]["coverage"]
    assert sample.store.state() == before


def test_too_little_data_is_a_message(on_tiny):
    for protocol in PROTOCOLS:
        result = run("evaluate", protocol, "--repeats", 1)
        assert result.exit_code == 0 or "Error: " in result.stderr


@pytest.mark.parametrize(("protocol", "least"), [("likes", 0.386), ("new-user", 0.508), ("recbole", 0.284)])
def test_ranking_on_ml_1m(ml_1m, protocol, least):
    row = ml_1m.evaluate(protocol, repeats=1)[0]
    assert row.ndcg >= least
    assert protocol != "likes" or row.disliked_per_100 <= 1.1


def test_taste_on_ml_1m(ml_1m):
    row = ml_1m.evaluate("taste", repeats=1)[0]
    assert row.same_genre >= 0.8 and row.most_liked <= 0.15 and row.under_20_likes <= 0.05


@pytest.mark.long
def test_the_graph_on_hetrec(data_dir):
    with Recommender() as recommender:
        recommender.load(data_dir / "hetrec", unmended=True)
        blend, shared_links, *_ = recommender.evaluate("new-movie", repeats=1)
        assert blend.ndcg >= 1.6 * shared_links.ndcg
        blend, *_, popular = recommender.evaluate("holdout", models=["blend"], like_from=3, repeats=1)
        assert blend.hit_rate > popular.hit_rate
