"""What both stores promise."""

from dataclasses import replace

import pandas as pd
import pytest

from loader.core.dataset import Dataset
from recommender import NotReadyError, ReelgraphError
from recommender.store.protocol import TrainSettings
from tests.fixtures import assert_same_films, put, tiny


@pytest.fixture
def store(recommender):
    return recommender.store


def other():
    title = "'}) DETACH DELETE n // Amélie 千"
    movies = pd.DataFrame({"movie_id": ["007", "7"], "title": [title, "NA"], "aliases": [["a", "b"], []]})
    return Dataset.of(
        "other", movies, pd.DataFrame({"user_id": ["01"], "movie_id": ["007"], "rating": [0.5]})
    )


def test_a_new_store_is_empty_and_says_what_to_do(store):
    assert store.state().state == "empty"
    with pytest.raises(NotReadyError, match=r"load\('sample'\)"):
        store.read()


@pytest.mark.parametrize("make", [tiny, other])
def test_what_is_loaded_is_read_back(store, make):
    dataset = make()
    put(store, dataset, replace=False)
    back = store.read()
    assert_same_films(back, dataset)
    pd.testing.assert_frame_equal(back.ratings.iloc[:, :3], dataset.ratings.iloc[:, :3])
    assert store.counts() == dataset.counts()


def test_history(store):
    put(store, tiny(), replace=False)
    assert store.history("a") == {"1": 5, "2": 4, "5": 2}
    assert store.history("nobody") is None


def test_loading_over_data_needs_replace(store):
    put(store, tiny(), replace=False)
    before = store.state()
    with pytest.raises(ReelgraphError, match="replace=True"):
        put(store, other(), replace=False)
    assert store.state() == before
    assert store.counts() == tiny().counts()


def test_replace_leaves_nothing_of_the_old_data_or_its_training(on_tiny):
    put(on_tiny.store, other(), replace=True)
    assert on_tiny.store.counts() == other().counts()
    assert on_tiny.store.history("a") is None
    with pytest.raises(NotReadyError, match=r"train\(\)"):
        on_tiny.recommend("01")


def test_settings_last_until_they_are_changed(on_tiny):
    assert on_tiny.train(like_from=3, seed=7).notes == []
    put(on_tiny.store, tiny(), replace=True)
    assert on_tiny.store.state().like_from == 3  # which `evaluate` goes by
    assert on_tiny.train().notes == [
        "Trained with `like_from=3`, as last time.",
        "Trained with `seed=7`, as last time.",
    ]
    assert on_tiny.store.settings() == TrainSettings(3, 7)
    assert on_tiny.train(seed=0).notes == ["Trained with `like_from=3`, as last time."]
    on_tiny.train(like_from=4)
    assert on_tiny.train().notes == []
    assert on_tiny.store.settings() == TrainSettings()


def test_weights_fitted_on_data_that_was_since_replaced_are_refused(on_tiny, monkeypatch):
    write = on_tiny.store.write_weights
    monkeypatch.setattr(
        on_tiny.store, "write_weights", lambda weights: write(replace(weights, load_id="old"))
    )
    before = on_tiny.store.state()
    with pytest.raises(NotReadyError, match="Other data"):
        on_tiny.train()
    assert on_tiny.store.state() == before


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("ml-100k", {"users": 943, "movies": 1682, "ratings": 100_000}),
        ("ml-latest-small", {"users": 610, "movies": 9742, "ratings": 100_836}),
        pytest.param("ml-1m", {"users": 6040, "movies": 3883, "ratings": 1_000_209}, marks=pytest.mark.long),
        pytest.param(
            "hetrec",
            {
                "users": 2113,
                "movies": 10_197,
                "ratings": 292_761,
                "actors": 95_321,
                "directors": 4060,
                "genres": 20,
            },
            marks=pytest.mark.long,
        ),
    ],
)
def test_published_counts(recommender, data_dir, name, counts):
    recommender.load(data_dir / name, unmended=name == "hetrec")
    assert recommender.store.counts().items() >= counts.items()
