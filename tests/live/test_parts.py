"""A folder of parts gives what one table of the same rows does."""

import numpy as np
import pandas as pd
import pytest

from loader import sources
from loader.formats.own import parts, pile
from recommender import DataError, Recommender
from recommender.services import adding

MOVIES = "movie_id,title,genres\n" + "".join(f"m{n},Film {n},Drama\n" for n in range(12))


def events(rows=400):
    """With ratings that are given again, views that are repeated, and films that the catalogue lacks."""
    rng = np.random.default_rng(0)
    table = {
        "user": [f"u{n}" for n in rng.integers(25, size=rows)],
        "movie_id": [f"m{n}" for n in rng.integers(10 + np.arange(rows) // 50)],
        "rating": rng.choice([1, 2.5, 4, 5, np.nan], rows),
        "timestamp": 1_600_000_000 + rng.integers(4, size=rows),
    }
    return pd.DataFrame(table)


def written(folder, table, names):
    for name, rows in zip(names, np.array_split(np.arange(len(table)), len(names)), strict=True):
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        getattr(table.iloc[rows], f"to_{path.suffix[1:]}")(path, index=False)
    (folder / "movies.csv").write_text(MOVIES)
    return folder


def held(recommender):
    """Each user's events in their order, and the films."""
    dataset = recommender.store.read(timed=True)
    rows = dataset.ratings.astype({"user_id": str, "movie_id": str}).sort_values(["user_id", "sequence"])
    return (
        rows.drop(columns="sequence").to_csv(index=False),
        dataset.movies.to_csv(),
        recommender.store.counts(),
    )


LAYOUTS = {
    "numbered": [f"ratings-{n}.csv" for n in range(8, 13)],
    "spark": [f"day={n}/part-00000-{n}f3c1a2b-1111-4222-8333-abcdefabcdef.c000.parquet" for n in range(3)],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_loading_parts_is_loading_one_table(recommender, tmp_path, monkeypatch, layout):
    whole = recommender.load(written(tmp_path / "whole", events(), ["ratings.csv"]))
    expected = held(recommender)
    recommender.rate("ann", "Film 3", 5)
    monkeypatch.setattr(pile, "BATCH", 90)
    monkeypatch.setattr(parts, "STRETCH", 100)
    notes = recommender.load(written(tmp_path / "parts", events(), LAYOUTS[layout]), replace=True).notes
    assert recommender.forget("ann")[0].entries == 1
    assert held(recommender) == expected
    assert [note for note in whole.notes if "Duplicate" in note] == [
        note for note in notes if "Duplicate" in note
    ]
    assert sum("took" in note for note in notes) == 2
    recommender.forget("u3")
    assert recommender.train()[0].users == 24


def test_adding_parts_is_adding_their_rows_and_can_be_repeated(recommender, tmp_path, monkeypatch):
    table, first = events(), written(tmp_path / "first", events(20), ["ratings.csv"])
    with Recommender(tmp_path / "other", server="embedded") as other:
        other.load(first)
        for rows in np.array_split(np.arange(len(table)), 5):
            other.add(table.iloc[rows])
        expected = other.store.counts()
    recommender.load(first)
    monkeypatch.setattr(adding, "MOST_ROWS", 30)
    monkeypatch.setattr(parts, "STRETCH", 1)
    folder = written(tmp_path / "parts", table, LAYOUTS["numbered"])
    assert recommender.add(folder)[0].views > 0
    assert recommender.store.counts() == expected
    assert recommender.add(folder)[0].views == 0

    (folder / "ratings-13.csv").write_text("user,movie_id,rating\nu1,m1,nine\n")
    with pytest.raises(DataError, match=r"line 2 of ratings-13\.csv"):
        recommender.add(folder)


def test_folds_and_mixed_scales_are_refused(tmp_path):
    with Recommender() as recommender:
        with pytest.raises(DataError, match="several tables of ratings"):
            recommender.load(written(tmp_path / "folds", events(), ["train1.csv", "train2.csv", "test1.csv"]))
        folder = written(tmp_path / "scales", events(), LAYOUTS["numbered"])
        (folder / "ratings-13.csv").write_text("user,movie_id,rating\nu1,m1,9\n")
        with pytest.raises(DataError, match=r"ratings-13\.csv"):
            recommender.load(folder)


def loaded(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return sources.read(folder, cache=folder)


def test_small_parts_are_judged_together(tmp_path):
    head = "user,title,rating,date\n"
    rows = ["a,Dune (1984),1,01/02/2020\nb,Alien,1,03/02/2020\n", "", "a,Dune (1985),5,25/02/2020\n"]
    one = loaded(tmp_path / "one", {"ratings.csv": head + "".join(rows)})
    files = {f"ratings/part-{at}.csv": head + text for at, text in enumerate(rows)}
    (batch,) = loaded(
        tmp_path / "parts", files | {"ratings/part-9.csv": "", "ratings/_SUCCESS": ""}
    ).batches()
    pd.testing.assert_frame_equal(batch.movies, one.movies)
    pd.testing.assert_frame_equal(batch.ratings.iloc[:, :4], one.ratings.iloc[:, :4])


def test_ids_that_one_part_has_as_floats_are_the_same_ids(tmp_path):
    head = "user_id,movie_id,rating\n"
    files = {"ratings-1.csv": head + "1.0,7.0,4\n2.0,8.0,3\n", "ratings-2.csv": head + "1,8,5\n"}
    (batch,) = loaded(tmp_path, files).batches()
    assert batch.ratings.iloc[:, :3].to_numpy().tolist() == [["1", "7", 4], ["1", "8", 5], ["2", "8", 3]]


def test_later_stretches_get_their_credits_and_keep_the_scale(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "STRETCH", 1)
    files = {
        f"ratings{n}.csv": f"user,movie_id,title,rating\na,{n},Film {n},{n}\nb,{n},Film {n},{n}\n"
        for n in (2, 3)
    }
    credits = {"credits.csv": "movie_id,name,role\n2,Ann Lee,director\n3,Ben Ode,director\n"}
    assert loaded(tmp_path / "a", files | credits).entity_counts()["directors"] == 2
    with pytest.raises(DataError, match="different scales"):
        loaded(tmp_path / "b", files | {"ratings1.csv": "user,movie_id,rating\na,1,1\nb,1,1\n"})


def test_numbered_files_of_other_kinds_are_no_parts(tmp_path):
    dataset = loaded(
        tmp_path, {"data1.csv": "user,movie_id,rating\na,1,4\n", "data2.csv": "movie_id,title\n1,Heat\n"}
    )
    assert dataset.movies["title"].tolist() == ["Heat"] and not dataset.on_disk
