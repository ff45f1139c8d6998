import numpy as np
import pandas as pd
import pytest

from loader.core.dataset import Dataset
from loader.formats.sample import films as bundled
from recommender import DataError, Recommender
from recommender.models.ratings import Ratings
from tests.fixtures import put, run, run_json


def test_predict_agrees_with_the_stars_on_a_recommendation(recommender):
    recommender.load("sample")
    recommender.train()
    for model in ("traits", "rule", "popular"):
        row = run_json("recommend", "1", "--model", model)[0]
        (predicted,) = run_json("predict", "1", f"id:{row['movie_id']}")
        for name in ("stars", "low", "high", "like_probability"):
            assert predicted[name] == pytest.approx(row[name], rel=1e-4)
        assert row["low"] <= row["stars"] <= row["high"]


def test_pairs_come_back_in_their_order(sample, tmp_path):
    (tmp_path / "pairs.csv").write_text("userId,movieId\n2,10\n1,7\n2,3\n2,10\n")
    rows = run_json("predict", "--pairs", tmp_path / "pairs.csv", "--home", sample.home)
    assert [(row["user"], row["movie_id"]) for row in rows] == [
        ("2", "10"),
        ("1", "7"),
        ("2", "3"),
        ("2", "10"),
    ]
    assert rows[1]["stars"] == pytest.approx(sample.predict("1", "id:7")[0].stars)
    assert sample.predict(pairs=pd.DataFrame({"user": [1], "title": ["Alien"]})) == sample.predict(
        "1", "Alien"
    )
    assert run("predict", "1", "--home", sample.home).exit_code == 2


@pytest.mark.parametrize(("row", "cause"), [("nobody,7", "no user 'nobody'"), ("1,999", "id:999")])
def test_an_unknown_pair_names_its_line(sample, tmp_path, row, cause):
    (tmp_path / "pairs.csv").write_text(f"userId,movieId\n2,10\n{row}\n")
    with pytest.raises(DataError, match=f"line 3.*{cause}"):
        sample.predict(pairs=tmp_path / "pairs.csv")


def test_an_unrated_movie_is_placed_by_the_graph_with_a_wider_range(sample):
    data = bundled.read()
    movie = sample.predict("1", "Spirited Away")[0].movie_id
    ratings = data.ratings[data.ratings["movie_id"] != movie]
    pairs = pd.DataFrame({"user": data.user_ids, "movie_id": movie})
    with Recommender() as cold:
        put(cold.store, Dataset.of("cold", data.movies, ratings, data.links), replace=False)
        cold.train()
        without, known = (recommender.predict(pairs=pairs).to_frame() for recommender in (cold, sample))
    assert (without["high"] - without["low"]).mean() > (known["high"] - known["low"]).mean()
    assert np.corrcoef(without["stars"], known["stars"])[0, 1] > 0.7


def test_likes_and_dislikes_load_and_predict():
    rows = [
        (u, m, "like" if u % 2 == m % 2 else "dislike") for u in range(30) for m in range(12) if (u + m) % 5
    ]
    with Recommender() as recommender:
        recommender.load(pd.DataFrame(rows, columns=["user", "movie", "rating"]))
        recommender.train()
        assert recommender.predict("0", "id:10")[0].like_probability > 0.8
        assert recommender.predict("0", "id:5")[0].like_probability < 0.2


def test_taste_draws_each_trait_as_a_line(sample):
    lines = [row for row in sample.taste("1") if row.kind == "trait"]
    assert len(lines) == 4
    assert all(-1 <= row.place <= 1 and len({*row.left, *row.right}) == 6 for row in lines)
    assert run("taste", "1", "--home", sample.home).stdout.count("●") == 4


def test_a_persons_place_points_to_the_films_that_they_like(sample):
    trained = sample._home.trained()
    for line, (left, right) in enumerate(trained.traits.lines.ends):
        (mean,) = trained.traits.place(
            Ratings.of([dict.fromkeys(left, 1) | dict.fromkeys(right, 5)], 200)
        ).means
        assert trained.traits.lines.places(mean)[line] > 0.3


def test_the_trait_sweep_and_its_plot(sample, tmp_path):
    arguments = (
        "--traits",
        "0,8",
        "--repeats",
        "1",
        "--plot",
        tmp_path / "ratings.png",
        "--home",
        sample.home,
    )
    rmse = {
        row["traits"]: row["rmse"]
        for row in run_json("evaluate", "ratings", *arguments)
        if row["subset"] == "all"
    }
    assert rmse[8] < rmse[0]
    assert (tmp_path / "ratings.png").stat().st_size > 10_000


def test_accuracy_and_calibration_on_ml_1m(ml_1m):
    row = ml_1m.evaluate("ratings", repeats=1)[0]
    assert row.rmse <= 0.823
    assert row.calibration_error <= 0.015
    assert row.coverage >= 0.78
