import numpy as np
import pandas as pd
import pytest

from recommender import Recommender
from recommender.models.blend.recency import emphasis
from recommender.models.ratings import Ratings
from recommender.models.times import DAY


def rows_with_a_rise(timed=True):
    """As many have seen "faded" as "rising", and with the same other films, but years earlier."""
    rng = np.random.default_rng(0)
    rows = []
    for user in range(150):
        others = rng.choice(30, 12, replace=False)
        rows += [(f"old {user}", film, 1_500_000_000 + user * DAY) for film in [*map(str, others), "faded"]]
        rows += [(f"new {user}", film, 1_700_000_000 + user * DAY) for film in [*map(str, others), "rising"]]
    table = pd.DataFrame(rows, columns=["user", "movie_id", "timestamp"])
    table["rating"] = 4 + (table.index % 13 % 2) / 2
    return table if timed else table.drop(columns="timestamp")


@pytest.mark.parametrize("timed", [True, False])
def test_a_rising_film_comes_before_one_that_has_faded(timed):
    with Recommender() as films:
        films.load(rows_with_a_rise(timed))
        films.train()
        rows = {row.movie_id: row for row in films.recommend(like=[f"id:{film}" for film in range(10)], n=30)}
    ratio = rows["rising"].score / rows["faded"].score
    assert ratio > 1.3 if timed else ratio == pytest.approx(1, abs=0.1)
    assert not any(path.kind == "rising" for row in rows.values() for path in row.paths)  # it is level by now


def test_only_an_audience_that_grows_is_said_to():
    rows = rows_with_a_rise()
    last = rows[rows["movie_id"] == "rising"].tail(25).assign(movie_id="growing")
    with Recommender() as films:
        films.load(pd.concat([rows, last]))
        films.train()
        listed = films.recommend(like="id:1", n=40)
    assert [row.movie_id for row in listed if "its audience has been growing" in row.reasons] == ["growing"]


def test_an_import_of_old_films_does_not_make_them_rise():
    with Recommender() as films:
        films.load(rows_with_a_rise())
        films.train()
        before = films._home.trained().blend.trends
        for person in range(20):
            typed = {"movie id": ["faded", *map(str, range(8))], "rating": 5, "date": "2026-05-05"}
            films.import_ratings(pd.DataFrame(typed), f"person {person}")
        films.train()
        after = films._home.trained().blend.trends
    np.testing.assert_array_equal([after.rise, after.vogue], [before.rise, before.vogue])


def test_random_dates_make_no_film_rise(sample):
    assert np.abs(sample._home.trained().blend.trends.rise).max() < 0.15


def test_only_a_diarys_recent_films_count_more():
    diary = {film: film * 200.0 * DAY for film in range(8)}
    typed = dict.fromkeys(range(8), 0.0) | dict.fromkeys(range(8, 16), 900.0 * DAY)
    histories = Ratings.of([dict.fromkeys(own, 4) for own in (diary, typed, diary)], 16, [diary, typed, {}])
    of_diary, of_typed, of_undated = histories.movies.split(emphasis(histories, 2))
    assert (np.diff(of_diary) > 0).all() and of_diary.mean() == pytest.approx(1)
    assert (of_typed == 1).all() and (of_undated == 1).all()


def test_dates_lower_the_error_of_predicted_stars(latest):
    plain, timed = (row for row in latest.evaluate("ratings", repeats=1) if row.subset == "all")
    assert (plain.model, timed.model) == (
        "traits",
        "traits-timed",
    ) and timed.difference < -3 * timed.difference_se


@pytest.mark.parametrize("name", ["ml-1m-timed", "ml-100k", "ml-latest-small"])
def test_blend_leads_every_baseline_on_the_real_future(data_dir, name):
    with Recommender() as films:
        films.load(data_dir / name)
        blend, *baselines = films.evaluate("future")
    assert len(baselines) == 3 and blend.ndcg > 1.05 * max(row.ndcg for row in baselines)
