"""What every model promises, for any history."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loader.formats.sample import films as bundled
from recommender import Recommender
from recommender.models.numerics.top import NEVER
from recommender.models.protocol import Scope
from recommender.models.ratings import Ratings
from recommender.models.registry import MODELS
from tests.fixtures import training_of

pytestmark = pytest.mark.parametrize("model", MODELS)

IDS = st.integers(1, 200).map(str)
HISTORIES = st.dictionaries(st.integers(0, 199), st.sampled_from([0, 0.5, 2, 3, 4, 5]), max_size=60)


@cache
def in_memory():
    return training_of(bundled.read())


@given(
    st.lists(IDS, max_size=2, unique=True),
    st.dictionaries(IDS, st.booleans(), max_size=4),
    st.integers(1, 220),
    st.sampled_from([0, 0.5, 1]),
    st.sampled_from([0, 1]),
)
def test_a_list_is_unseen_distinct_finite_explained_and_repeatable(
    sample, model, users, opinions, n, variety, discover
):
    like, dislike = (
        [f"id:{movie}" for movie, liked in opinions.items() if liked == side] for side in (True, False)
    )
    options = {"like": like, "dislike": dislike, "model": model, "variety": variety, "discover": discover}
    rows = sample.recommend(*users, n=n, **options)
    listed = [row.movie_id for row in rows]
    seen = {*opinions, *(movie for user in users for movie in sample.store.history(user))}
    qualifying = len(sample.recommend(*users, n=200, **options))

    assert seen.isdisjoint(listed)
    assert len(set(listed)) == len(listed) == min(n, qualifying)
    assert qualifying == 200 - len(seen) or model in ("rule", "graph") or len(users) > 1
    assert [row.rank for row in rows] == list(range(1, len(rows) + 1))
    assert np.isfinite([[row.score, row.stars, row.like_probability] for row in rows]).all()
    assert all(row.reasons and "{" not in "".join(row.reasons) for row in rows)
    assert rows == sample.recommend(*users, n=n, **options)


@given(IDS)
def test_a_reason_names_only_films_that_were_rated_that_way(sample, model, user):
    history = sample.store.history(user)
    for row in sample.recommend(user, model=model, n=30):
        for path in row.paths:
            assert all(history[movie] >= {"next": 0, "watched": 3}.get(path.kind, 4) for movie in path.films)


@settings(max_examples=15)
@given(st.lists(HISTORIES, min_size=1, max_size=3))
def test_scores_are_the_same_singly_in_a_batch_and_after_saving(sample, model, histories):
    fitted, saved = in_memory().once(MODELS[model].fit), sample._home.trained().model(model)

    def scores(model, histories):
        scored, values = (
            model.score(Ratings.of(histories, 200), Scope()),
            np.full((len(histories), 200), NEVER),
        )
        values[:, scored.movies] = scored.values
        return values

    batch = scores(fitted, histories * 3)
    assert not np.isnan(batch).any()
    for history, in_batch in zip(histories, batch, strict=False):
        (single,) = scores(saved, [history])
        np.testing.assert_allclose(single, in_batch, rtol=2e-3, atol=2e-4)
        np.testing.assert_array_equal(single, scores(fitted, [history])[0])


def test_lists_for_all_are_each_users_own(sample, model):
    everyone = sample.recommend_all(model=model, n=3).to_frame().groupby("user")
    assert len(everyone) == 600
    for user in ("1", "77", "600"):
        own = sample.recommend(user, model=model, n=3).to_frame().drop(columns="facts")
        pd.testing.assert_frame_equal(everyone.get_group(user).reset_index(drop=True), own, rtol=1e-3)


def test_an_empty_history_gets_popular_films_and_says_so(sample, model):
    rows = sample.recommend(model=model)
    assert [row.movie_id for row in rows] == [row.movie_id for row in sample.recommend(model="popular")]
    assert model == "popular" or "most popular" in rows.notes[0]


def test_a_film_under_two_ids_is_one_film(model):
    movies = pd.DataFrame(
        {
            "movie_id": list("abcd"),
            "title": ["Heat", "Heat", "Thief", "Thief"],
            "year": [1995, 1995, 1981, 1981],
        }
    ).assign(director="Michael Mann", genres="Crime")
    rows = [("fan", "b", 5), *((str(user), movie, 5) for user in range(3) for movie in "acd")]
    with Recommender() as recommender:
        recommender.load(
            pd.DataFrame(rows, columns=["user", "movie_id", "rating"]).assign(date="2024-01-31"), movies
        )
        recommender.train()
        assert [row.title for row in recommender.recommend("fan", model=model)] == ["Thief"]


@pytest.mark.parametrize("users", [[], ["1"], ["1", "2"]])
def test_a_filter_that_allows_nothing_gives_an_empty_list(sample, model, users):
    rows = sample.recommend(*users, like="Alien", years=1800, model=model, variety=0.5, discover=0.5)
    assert rows == [] and "No unseen film qualifies." in rows.notes
