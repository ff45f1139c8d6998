"""MovieLens and HetRec, from folders and zips, whole and damaged."""

import shutil
import zipfile

import pandas as pd
import pytest

from loader.core.errors import DataError, UsageError
from loader.core.schema import ACTOR, DIRECTOR, GENRE
from loader.tables import files


def test_ml_1m(read, folder):
    dataset = read(folder("ml-1m"))
    assert dataset.name == "ml-1m"
    assert dataset.movies["title"].tolist() == ["Toy Story", "Seven Samurai", "Seven", "Les Misérables"]
    assert dataset.movies["aliases"][2] == ["Se7en"]
    assert set(dataset.links[GENRE]["genre"]) == {"Action", "Animation", "Children's", "Crime"}
    assert dataset.ratings.drop(columns="sequence").to_numpy().tolist() == [
        ["1", "1", 3, 978300761],
        ["1", "47", 5, 978300760],
        ["2", "2019", 4, 978300762],
    ]
    assert dataset.ratings["movie_id"].cat.codes.tolist() == [0, 2, 1]
    assert dataset.notes == ("ratings.dat: took user, movie, rating (out of 5), timestamp.",)


def test_ml_10m_is_utf8_and_timestamps_are_optional(read, folder):
    dataset = read(
        folder("ml-10m", {"movies.dat": "1::Léon: A (1994)::Crime\n", "ratings.dat": "1::1::4.5\n"})
    )
    assert dataset.movies["title"].tolist() == ["Léon: A"]
    assert dataset.ratings["timestamp"].isna().all()


def test_ml_100k(read, folder):
    dataset = read(folder("ml-100k"))
    assert dataset.links[GENRE].to_numpy().tolist() == [
        ["1", "Animation"],
        ["1", "Children's"],
        ["2", "Action"],
    ]
    assert dataset.user_ids.tolist() == ["196", "22"]


def test_csv_layout(read, folder):
    more = {
        "ratings.csv": "userId,movieId,rating,timestamp\n1,47,4.5,964982703\n",
        "genome-tags.csv": "tagId,tag\n",
    }
    dataset = read(folder("catalogue", more))
    assert dataset.movies.iloc[2, :6].tolist() == ["47", "Seven", 1995, "0114369", "807", ["Se7en"]]
    assert "IMAX" in set(dataset.links[GENRE]["genre"])
    assert [note.split(":")[0] for note in dataset.notes] == ["ratings.csv", "movies.csv", "links.csv"]


def test_hetrec_alone_is_as_it_is_and_says_so(read, folder):
    dataset = read(folder("hetrec"), unmended=True)
    assert dataset.movies.iloc[2][["title", "aliases"]].tolist() == [
        "Shichinin no samurai",
        ["Los siete samuráis"],
    ]
    assert dataset.ratings["timestamp"].tolist() == [pd.NA, 86_400 + 65]
    assert dataset.links[ACTOR]["billing"].tolist() == [1, 1, pd.NA]
    assert "wrong film" in dataset.notes[0]


def test_hetrec_with_timestamps_in_milliseconds(read, folder):
    timed = "userID\tmovieID\trating\ttimestamp\r\n75\t1\t1\t1162160236000\r\n"
    files = {"user_ratedmovies.dat": None, "user_ratedmovies-timestamps.dat": timed}
    dataset = read(folder("hetrec", files), unmended=True)
    assert dataset.ratings["timestamp"].tolist() == [1162160236]


@pytest.mark.parametrize("nested", [True, False])
@pytest.mark.parametrize("name", ["ml-1m", "ml-100k", "hetrec"])
def test_a_zip_reads_as_its_folder(read, folder, tmp_path, name, nested):
    path = folder(name)
    packed = shutil.make_archive(path, "zip", *((tmp_path, name) if nested else (path,)))
    assert read(packed, unmended=True).name == name
    pd.testing.assert_frame_equal(read(packed, unmended=True).ratings, read(path, unmended=True).ratings)


@pytest.mark.parametrize(
    ("ratings", "message"),
    [
        ("1::1::5::978300760\n\n1::47\n2::1::5::978300760\n", "ratings.dat, line 3: the line is cut off"),
        ("1::1::5::978300760\n1::47::4::9783", "line 2: the line is cut off within its timestamp"),
        ("1::1::5\n \n1::47::7\n", "line 3: the rating '7' is off the scale"),
        ("1::1::5\n1::47::\n", "line 2: the rating is missing"),
        ("1::1::good\n", "line 1: the rating 'good' is not a number"),
        ("::1::5\n", "line 1: the user is empty"),
        ("", "ratings.dat has no rows"),
    ],
)
def test_bad_ratings_name_the_file_line_and_cause(read, folder, ratings, message):
    with pytest.raises(DataError, match=message):
        read(folder("ml-1m", {"ratings.dat": ratings}))


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        (
            "hetrec",
            {"movie_genres.dat": "movieID\n1\n"},
            "movie_genres.dat, line 1: there is no genre column",
        ),
        ("hetrec", {"movie_actors.dat": None}, "lacks HetRec's movie_actors.dat"),
        ("ml-1m", {"movies.dat": None}, "needs movies.dat"),
        ("catalogue", {}, "has movies but no ratings"),
        ("empty", {}, "holds no MovieLens or HetRec files"),
    ],
)
def test_missing_parts(read, folder, name, changes, message):
    with pytest.raises(DataError, match=message):
        read(folder(name, changes))


def test_duplicates_and_unlisted_movies_are_counted(read, folder):
    dataset = read(folder("ml-1m", {"ratings.dat": "1::1::5::200\n1::1::2::100\n1::99::3::100\n"}))
    assert dataset.ratings["rating"].tolist() == [5, 3]
    assert dataset.notes[1:] == (
        "Duplicate ratings dropped, keeping the latest: 1.",
        "Rated movies that are not listed, and have their id for a title: 1.",
    )


def test_scale_is_not_for_hetrec(read, folder):
    with pytest.raises(UsageError, match="already in stars"):
        read(folder("hetrec"), scale=10)


def test_a_zip_bomb_is_refused(read, tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ratings.csv", bytes(files.SMALL + 1))
    with pytest.raises(DataError, match="200 times its size"):
        read(tmp_path / "bomb.zip")


def test_a_file_past_the_limit_is_refused(read, saved, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    with pytest.raises(DataError, match="the limit is"):
        read(saved("user,movie,rating\na,b,5\n"))


@pytest.mark.parametrize("name", ["cut.zip", "cut.xlsx", "cut.parquet"])
def test_a_damaged_container_is_named(read, saved, name):
    with pytest.raises(DataError, match=f"{name} is not a whole"):
        read(saved(b"PK\x03\x04", name))


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("ml-100k", [943, 1682, 100_000, 0, 0, 18]),
        ("ml-latest-small", [610, 9742, 100_836, 0, 0, 19]),
        ("ml-1m", [6040, 3883, 1_000_209, 0, 0, 18]),
        ("hetrec", [2113, 10_197, 292_761, 95_321, 4060, 20]),
    ],
)
def test_real_counts(read, data_dir, name, counts):
    dataset = read(data_dir / name, unmended=True)
    assert list(dataset.counts().values()) == [*counts, 0]
    if name == "hetrec":
        assert [len(dataset.links[ACTOR]), len(dataset.links[DIRECTOR]), len(dataset.links[GENRE])] == [
            231_742,
            10_155,
            20_809,
        ]
        assert dataset.ratings["timestamp"].count() == 49_999
