import pandas as pd
import pytest

from loader.core.schema import ACTOR, DIRECTOR, GENRE
from loader.formats.sample import films as sample


@pytest.fixture(scope="module")
def dataset():
    return sample.read()


@pytest.fixture(scope="module")
def stars(dataset):
    """A table of users by titles."""
    rated = dataset.ratings.astype({"movie_id": "string"}).merge(dataset.movies)
    return rated.pivot(index="user_id", columns="title", values="rating")


def test_it_says_that_its_ratings_are_synthetic(dataset):
    assert "synthetic" in dataset.name
    assert "synthetic" in dataset.notes[0]


def test_it_is_the_same_every_time(dataset):
    pd.testing.assert_frame_equal(sample.read().ratings, dataset.ratings)


def test_every_film_is_distinct_and_fully_described(dataset):
    movies = dataset.movies
    assert set(movies["movie_id"]) == {str(number) for number in range(1, 201)}
    assert movies["title"].is_unique
    assert movies["imdb_id"].is_unique
    assert movies["imdb_id"].str.fullmatch(r"\d{7,8}").all()
    assert dataset.links[ACTOR].groupby("movie_id").size().between(2, 4).all()
    for table in *dataset.links.values(), dataset.ratings.drop(columns="sequence"):
        assert set(table["movie_id"]) == set(movies["movie_id"])
        assert table.notna().all(axis=None)


def test_a_film_has_its_own_credits_in_billing_order(dataset):
    heat = dataset.movies.query("title == 'Heat'")
    assert list(dataset.links[DIRECTOR].merge(heat)["name"]) == ["Michael Mann"]
    assert list(dataset.links[ACTOR].merge(heat)["name"]) == ["Al Pacino", "Robert De Niro", "Val Kilmer"]
    assert list(dataset.links[GENRE].merge(heat)["genre"]) == ["Action", "Crime", "Thriller"]


def test_ratings_look_like_real_ones(dataset, stars):
    ratings = dataset.ratings["rating"]
    assert len(stars) == 600
    assert stars.count(axis="columns").between(15, 80).all()
    assert set(ratings) == {halves / 2 for halves in range(1, 11)}
    assert 0.3 < (ratings >= 4).mean() < 0.6
    assert (ratings <= 2).mean() > 0.08
    assert stars.count().max() > 3 * stars.count().median()


@pytest.mark.parametrize(
    ("loved", "alike", "unlike"),
    [("Alien", "Aliens", "Grease"), ("Spirited Away", "Princess Mononoke", "Heat")],
)
def test_tastes_decide_what_is_watched_and_how_it_is_rated(stars, loved, alike, unlike):
    fans = stars[stars[loved] >= 4]
    assert fans[alike].notna().mean() > stars[alike].notna().mean() + 0.1
    above_everyone = fans.mean() - stars.mean()
    assert above_everyone[alike] > above_everyone[unlike] + 0.5


def test_ids_years_and_genre_names_agree_with_movielens(dataset, data_dir):
    folder = data_dir / "ml-25m-catalog"
    catalogue = pd.read_csv(folder / "movies.csv").merge(
        pd.read_csv(folder / "links.csv", dtype={"imdbId": str})
    )
    older = dataset.movies.query("year < 2019")  # the catalogue ends during 2019
    listed = catalogue.set_index("imdbId").loc[older["imdb_id"], "title"]
    years = listed.str.extract(r"\((\d{4})\)\s*$")[0].astype(int)

    disagreeing = older["title"][older["year"].to_numpy() != years.to_numpy()]
    assert set(disagreeing) == {"Andrei Rublev", "Ex Machina"}  # MovieLens dates these by a later release
    assert set(dataset.links[GENRE]["genre"]) <= set(catalogue["genres"].str.split("|").explode())
