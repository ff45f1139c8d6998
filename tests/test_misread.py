"""Files that are easy to misread, each with its right result against ml-latest-small."""

import pytest

from loader.core.errors import DataError
from recommender import Recommender
from tests.fixtures import run

SEEN = None
IMPORTS = {
    "liked.csv": {1214: 5, 608: 5},
    "percent.xlsx": {1214: 4, 608: 5},
    "out-of-ten.csv": {1214: 4.5, 608: 2},
    "fractions.csv": {1214: 4, 608: 3.5},
    "zero.csv": {1214: 4, 608: SEEN},
    "two-ratings.csv": {1214: 2, 608: 1},
    "not-seen.csv": {1214: 5},
    "minutes.csv": {1214: 5},
    "one-column.csv": {3535: SEEN, 1228: SEEN},
    "short-rows.csv": {1214: 4, 608: SEEN},
    "vague-dates.csv": {1214: 4, 608: 3},
    "franchise.csv": {},
    "letterboxd-title.csv": {1214: 4.5},
    "imdb-other-ids.csv": {1214: 4.5},
    "imdb-2017.csv": {1214: 4.5},
    "trakt-folder": {608: 4},
}
DATES = {
    "minutes.csv": {"1214": None},
    "vague-dates.csv": {"1214": "2024-03-05T00:00:00Z", "608": None},
    "imdb-2017.csv": {"1214": "2017-11-01T00:00:00Z"},
}
NOTES = {
    "not-seen.csv": "marked as not seen: 1",
    "vague-dates.csv": "'last summer' on line 3: 1.",
    "franchise.csv": "The Fellowship of the Ring",
}


@pytest.fixture(scope="module")
def misread(data_dir):
    if not (folder := data_dir.parent / "inputs" / "misread").is_dir():
        pytest.skip("there is no inputs folder beside REELGRAPH_DATA")
    return folder


@pytest.fixture(scope="module")
def films(misread, data_dir, tmp_path_factory):
    with Recommender(tmp_path_factory.mktemp("misread"), server="embedded") as recommender:
        recommender.load(data_dir / "ml-latest-small")
        recommender.train()
        yield recommender


@pytest.mark.parametrize("name", IMPORTS)
def test_import(films, misread, name):
    notes = films.import_ratings(misread / name, name).notes
    matched = [row for row in films.export(name) if row.movie_id]
    assert {int(row.movie_id): row.rating for row in matched} == IMPORTS[name]
    if name in DATES:
        assert {row.movie_id: row.rated_at for row in matched} == DATES[name]
    if name in NOTES:
        assert NOTES[name] in " ".join(notes)


@pytest.mark.parametrize("name", ["trakt-folder", "trakt-folder/lists/watchlist.json"])
def test_among(films, misread, name):
    assert [row.movie_id for row in films.recommend(like="Alien", among=misread / name)] == ["1387"]


@pytest.mark.parametrize(
    ("name", "ids"), [("pairs-year.csv", ["2389"]), ("pairs-titles.csv", ["51662", "1214"])]
)
def test_pairs(films, misread, name, ids):
    rows = films.predict(pairs=misread / name)
    assert [row.movie_id for row in rows] == ids
    assert rows.notes[0].startswith(f"{name}: took user")


def test_spellings_are_one_movie(misread):
    with Recommender() as recommender:
        assert recommender.load(misread / "load-spellings.csv")[0].movies == 2


def test_titles_stay_as_typed(misread):
    with Recommender() as recommender:
        assert recommender.load(misread / "load-parts")[0].movies == 3
        recommender.train()
        assert {row.title for row in recommender.recommend("ann")} == {"Che (Part Two)", "Me, Myself, I"}


def test_movielens_layout_out_of_ten(misread):
    with Recommender() as recommender:
        with pytest.raises(DataError, match="scale=10"):
            recommender.load(misread / "load-ten")
        recommender.load(misread / "load-ten", scale=10)
        assert recommender.store.read().ratings["rating"].tolist() == [4.5, 3.5]


def test_no_header(misread):
    assert "--columns user,movie,rating" in run("load", misread / "load-headerless.csv").stderr
    loaded = run("load", misread / "load-headerless.csv", "--columns", "user,movie,rating", "--format", "csv")
    assert ",2,2,3," in loaded.stdout
