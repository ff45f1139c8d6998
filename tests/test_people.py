"""People's own ratings, on both stores."""

import csv
import io
import shutil
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

from loader.core.dataset import Dataset
from recommender import Recommender, ReelgraphError, UsageError
from recommender.answers.query import MODELS
from recommender.services.data import store_dataset
from tests.fixtures import put, query, run, run_json, tiny

LETTERBOXD = """Date,Name,Year,Letterboxd URI,Rating
2024-03-02,Alien,1979,https://boxd.it/a,4.5
2024-03-03,Blade Runner,1983,https://boxd.it/b,5
2024-03-04,Prometheus,2015,https://boxd.it/c,2
2024-03-05,Dune,2021,https://boxd.it/d,4
2024-03-06,=1+1,2020,https://boxd.it/e,3
"""


@pytest.fixture
def ratings_file(tmp_path):
    (tmp_path / "ratings.csv").write_text(LETTERBOXD)
    return tmp_path / "ratings.csv"


@pytest.fixture
def with_ann(on_tiny, ratings_file):
    on_tiny.import_ratings(ratings_file, "ann")
    return on_tiny


def record(recommender, user="ann"):
    return {row.title: (row.movie_id, row.rating) for row in recommender.export(user)}


def renumbered():
    """Other data, in which the same ids mean other films, and which has Dune."""
    movies = pd.DataFrame(
        {"movie_id": ["1", "2", "9"], "title": ["Dune", "Heat", "Alien"], "year": [2021, 1995, 1979]}
    )
    return movies, pd.DataFrame({"user": ["x"] * 3, "movie_id": ["1", "2", "9"], "rating": [4, 3, 5]})


def test_the_report(on_tiny, ratings_file):
    result = run("import", ratings_file, "--user", "ann", "--format", "csv")
    assert result.stdout.splitlines()[1] == "ann,Letterboxd,2,3,0,2,5,0,0"
    for words in (
        "use 2 of your 5 films",
        "ends in 2012",
        "ml-32m",
        "Blade Runner (1983) was taken as Blade Runner (1982)",
        "Prometheus (2015) is unmatched, but may be Prometheus (2012)",
        "reelgraph match ann",
    ):
        assert words in result.stderr


def test_importing_twice_changes_nothing(with_ann, ratings_file):
    before = with_ann.export("ann")
    with_ann.import_ratings(ratings_file, "ann")
    assert with_ann.export("ann") == before
    assert with_ann.store.counts()["ratings"] == len(tiny().ratings) + 2


def test_an_old_export_does_not_undo_a_newer_rating(with_ann, ratings_file):
    with_ann.rate("ann", "Alien", 1)
    with_ann.seen("ann", "Alien")
    with_ann.import_ratings(ratings_file, "ann")
    assert record(with_ann)["Alien"] == ("1", 1)


def test_seen_and_likely_films_stay_out_of_every_list(with_ann):
    with_ann.seen("ann", "Witness")
    for model in MODELS.keys() - {"graph"}:  # which has no edges on so few ratings
        assert [row.title for row in with_ann.recommend("ann", model=model)] == ["Aliens"]
        assert [row.title for row in with_ann.recommend_all(model=model) if row.user == "ann"] == ["Aliens"]


def test_a_correction_holds_through_another_import_and_load(with_ann, ratings_file):
    with_ann.match("ann", "Prometheus (2015)", "id:3")
    with_ann.match("ann", "Blade Runner", "none")
    assert with_ann.import_ratings(ratings_file, "ann")[0].doubtful == 0
    store_dataset(with_ann._home, tiny(), replace=True)
    assert record(with_ann)["Prometheus"] == ("3", 2)
    assert record(with_ann)["Blade Runner"] == (None, 5)
    assert with_ann.store.history("ann") == {"1": 4.5, "3": 2}


def test_each_change_shows_at_once_in_every_model(recommender):
    recommender.load("sample")
    recommender.train()
    recommender.rate("ann", "Spirited Away", 5)
    for model in MODELS:
        before = recommender.recommend("ann", model=model)
        films = [f"id:{before[0].movie_id}", "Halloween"]
        assert [run_json("rate", "ann", film, 5)[0]["rating"] for film in films] == [5, 5]
        after = recommender.recommend("ann", model=model)
        assert before[0].movie_id not in [row.movie_id for row in after]
        assert model == "popular" or after[0].score != before[1].score
        for film in films:
            run_json("unrate", "ann", film)
        assert recommender.recommend("ann", model=model) == before


def test_a_persons_affine_edges_follow_their_ratings_and_each_training(on_neo4j, neo4j_server):
    def affine():
        rows = query(
            neo4j_server, "MATCH ({userId: 'ann'})-[f:AFFINE]->(e) RETURN e.name AS e, f.likeability AS l"
        )
        return sorted((row["e"], row["l"]) for row in rows)

    put(on_neo4j.store, tiny(), replace=False)
    on_neo4j.rate("ann", "Witness", 4)
    on_neo4j.train()
    assert affine() == [("Drama", 1), ("Harrison Ford", 1), ("Peter Weir", 1)]
    on_neo4j.rate("ann", "Blade Runner", 5)
    assert ("Harrison Ford", 1) in affine() and ("Drama", 0.5) in affine()
    on_neo4j.train(like_from=5)
    assert affine() == [("Harrison Ford", 1), ("Ridley Scott", 1), ("Sci-Fi", 1)]
    on_neo4j.forget("ann")
    assert query(neo4j_server, "MATCH (n {reelgraph: 'entered'}) RETURN n") == []


def test_people_take_part_in_training(with_ann):
    with_ann.seen("bob", "Alien")
    with_ann.train()
    assert with_ann.store.read().user_ids.tolist() == ["a", "ann", "b", "bob", "c"]
    assert {row.title: row.score for row in with_ann.recommend("c", model="popular")}["Alien"] == 2


@pytest.mark.parametrize("form", ["csv", "json"])
def test_an_export_imports_again_without_loss(with_ann, tmp_path, form):
    with_ann.seen("ann", "Witness")
    with_ann.match("ann", "Prometheus", "id:3")
    (tmp_path / f"ann.{form}").write_text(run("export", "ann", "--format", form).stdout, encoding="utf-8")
    with_ann.import_ratings(tmp_path / f"ann.{form}", "copy")
    assert with_ann.export("copy") == with_ann.export("ann")
    assert len(with_ann.export("copy")) == 6


def test_an_export_to_a_file_is_csv_that_runs_no_formula(with_ann):
    rows = list(csv.DictReader(io.StringIO(run("export", "ann").stdout)))
    assert list(rows[0].values())[:6] == ["1", "Alien", "1979", "tt0078748", "4.5", "2024-03-02T00:00:00Z"]
    assert (rows[-1]["title"], rows[-1]["movie_id"]) == ("'=1+1", "")


def test_ratings_survive_other_data_and_are_matched_again(with_ann):
    before = record(with_ann)
    movies, ratings = renumbered()
    with_ann.load(ratings, movies, replace=True)
    assert with_ann.store.history("ann") == {"9": 4.5, "1": 4}
    assert record(with_ann)["Blade Runner"] == (None, 5)
    store_dataset(with_ann._home, tiny(), replace=True)
    assert record(with_ann) == before


def test_a_person_is_never_merged_with_a_loaded_user(with_ann, ratings_file):
    with pytest.raises(UsageError, match="'a' is the id of a user"):
        with_ann.import_ratings(ratings_file, "a")
    data, before = tiny(), with_ann.store.state()
    clashing = Dataset.of("clashing", data.movies, data.ratings[:1].assign(user_id="ann"))
    with pytest.raises(ReelgraphError, match="id is 'ann'"):
        put(with_ann.store, clashing, replace=True)
    assert with_ann.store.state() == before
    assert with_ann.store.history("a") == {"1": 5, "2": 4, "5": 2}


def test_an_import_is_all_or_nothing(with_ann, tmp_path):
    before = with_ann.export("ann")
    (tmp_path / "typed.csv").write_text("Title,Rating\nAliens,4\nWitness,9\n")
    result = run("import", tmp_path / "typed.csv", "--user", "ann")
    assert result.exit_code == 1 and "--scale" in result.stderr
    assert with_ann.export("ann") == before
    run_json("import", tmp_path / "typed.csv", "--user", "ann", "--scale", 10)
    assert record(with_ann)["Witness"] == ("5", 4.5)


def test_a_change_matched_against_replaced_data_is_refused(with_ann):
    with pytest.raises(ReelgraphError, match="Other data"):
        with_ann.store.edit("ann", "an earlier load", lambda entries: [replace(entries[0], movie_id="4")])


def test_an_unmatched_row_can_be_removed_and_a_person_forgotten(with_ann):
    with_ann.unrate("ann", "dune")
    assert run_json("forget", "ann") == [{"user": "ann", "entries": 4}]
    assert run("recommend", "ann").exit_code == run("export", "ann").exit_code == 1
    assert with_ann.store.counts() == tiny().counts()


def test_two_processes_writing_at_once_lose_nothing(recommender):
    recommender.load("sample")
    program = """
import sys
from recommender import Recommender
with Recommender() as recommender:
    for movie in range(int(sys.argv[1]), 61, 2):
        recommender.rate("ann", f"id:{movie}", 4)
"""
    writers = [subprocess.Popen([sys.executable, "-c", program, first]) for first in "12"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert recommender.store.history("ann") == {str(movie): 4 for movie in range(1, 61)}


EXPECTED = {
    "letterboxd-ratings.csv": {47: 4.5, 2571: 5, 4973: 4, 5618: 5, 260: 4, 1172: 3.5, 39292: 3, 1562: 0.5},
    "letterboxd-diary.csv": {2571: 5, 608: 0},
    "letterboxd-watched.csv": {296: 0},
    "imdb-current.csv": {1240: 4.5, 5971: 4},
    "imdb-2018.csv": {608: 2, 1214: 2.5},
    "imdb-2016.csv": {6: 4},
    "movielens-ratings.csv": {1: 4.5, 593: 3},
    "trakt-ratings.json": {541: 4.5},
    "spreadsheet.csv": {858: 4.5, 293: 4},
}
EXPECTED["letterboxd-export.zip"] = EXPECTED["letterboxd-ratings.csv"] | {608: 0, 296: 0}


def test_each_services_export_against_real_catalogues(data_dir):
    inputs = data_dir.parent / "inputs"
    if not inputs.is_dir():
        pytest.skip("there is no inputs folder beside REELGRAPH_DATA")
    with Recommender() as recommender:
        recommender.load(data_dir / "ml-latest-small")
        for name, stars in EXPECTED.items():
            recommender.import_ratings(inputs / name, name)
            assert recommender.store.history(name) == {str(movie): value for movie, value in stars.items()}
        recommender.load(data_dir / "ml-100k", replace=True)
        assert recommender.store.history("movielens-ratings.csv") == {"1": 4.5, "98": 3}


@pytest.fixture
def typed(sample, tmp_path):
    """The sample, and a way for Ann to import some typed rows into it."""
    with Recommender(shutil.copytree(sample.home, tmp_path / "home")) as recommender:

        def add(*rows, header="Title,Year,Rating"):
            (tmp_path / "typed.csv").write_text("\n".join([header, *rows]))
            return recommender.import_ratings(tmp_path / "typed.csv", "ann")

        yield recommender, add


def stars(recommender):
    return sorted(
        (row.title, row.year, row.rating, row.movie_id is not None) for row in recommender.export("ann")
    )


def test_a_doubtful_row_never_overwrites_a_sure_one(typed):
    recommender, add = typed
    for _ in range(2):
        add("Heat,1995,5", "Heat,1996,1")
        assert stars(recommender) == [("Heat", 1995, 5, True), ("Heat", 1996, 1, False)]


def test_namesakes_of_one_year_stay_two_films(typed):
    recommender, add = typed
    rows = ["2024-01-01,Swan Song,2021,https://boxd.it/a,2", "2024-01-02,Swan Song,2021,https://boxd.it/b,5"]
    for order in (rows, rows[::-1]):
        add(*order, header="Date,Name,Year,Letterboxd URI,Rating")
        assert [row.rating for row in recommender.export("ann")] == [2, 5]


def test_rating_a_film_leaves_a_corrected_row_of_that_name_alone(typed):
    recommender, add = typed
    add("Alien,1979,2", "Heat,1995,3")
    recommender.match("ann", "Alien", "Aliens")
    recommender.match("ann", "Heat", "none")
    alien, heat = (recommender.rate("ann", film, 5)[0].movie_id for film in ("Alien", "Heat"))
    aliens = recommender.search("Aliens")[0].movie_id
    assert recommender.store.history("ann") == {alien: 5, heat: 5, aliens: 2}


def test_an_undated_table_does_not_undo_a_rating_but_can_be_edited(typed):
    recommender, add = typed
    add("Alien,1979,2", "Heat,1995,2")
    assert recommender.rate("ann", "Alien", 5).notes == ["Alien (1979) had 2 stars before."]
    add("Alien,1979,2", "Heat,1995,3")
    assert stars(recommender) == [("Alien", 1979, 5, True), ("Heat", 1995, 3, True)]


def test_unrate_removes_every_entry_for_the_film(typed):
    recommender, add = typed
    add("Alien,1979,2", "Foo Bar,1999,5")
    recommender.match("ann", "Foo Bar", "Alien")
    assert len(recommender.export("ann")) == len(recommender.unrate("ann", "Alien")) == 1
    assert recommender.store.entries("ann") == []


def test_a_person_has_one_entry_for_a_film(with_ann):
    """Her export dates Blade Runner 1983."""
    with_ann.unrate("ann", "Blade Runner")
    with_ann.rate("ann", "Blade Runner", 3)
    later = pd.DataFrame({"title": ["Blade Runner"], "year": [1983], "rating": [5], "date": ["2099-01-01"]})

    def listed():
        return sorted((row.rating, row.movie_id) for row in with_ann.export("ann") if "Blade" in row.title)

    for _ in range(2):
        with_ann.import_ratings(later, "ann")
        assert listed() == [(5, "2")]
    store_dataset(with_ann._home, tiny(), replace=True)
    assert listed() == [(5, "2")]
    with_ann.match("ann", "Blade Runner (1983)", "none")  # a wrong match has cost neither rating
    assert listed() == [(3, "2"), (5, None)]


def test_of_two_undated_spellings_the_later_import_wins(typed):
    recommender, add = typed
    add("Heat,1995,5")
    add("HEAT,1995,1")
    assert stars(recommender) == [("Heat", 1995, 1, True)]


def test_of_two_namesakes_neither_is_taken_for_the_catalogues_one(typed):
    recommender, add = typed
    rows = ["2024-01-01,Heat,1995,https://boxd.it/a,2", "2024-01-02,Heat,1995,https://boxd.it/b,5"]
    assert add(*rows, header="Date,Name,Year,Letterboxd URI,Rating")[0].doubtful == 2
    assert stars(recommender) == [("Heat", 1995, 2, False), ("Heat", 1995, 5, False)]


def test_a_refused_match_keeps_its_ids_and_finds_its_film_in_other_data(typed):
    recommender, add = typed
    assert "tt9999991" in " ".join(add("tt9999991,4", header="IMDb id,Rating").notes)
    add("Heat,1995,tt9999992,3", header="Title,Year,IMDb id,Rating")
    recommender.match("ann", "tt9999992", "none")
    movies, ratings = renumbered()
    recommender.load(
        ratings, movies.assign(title=["A", "B", "C"], imdb_id=["tt9999991", "tt9999992", None]), replace=True
    )
    assert recommender.store.history("ann") == {"1": 4, "2": 3}


def test_a_number_that_stood_in_for_a_title_is_never_taken_for_one():
    ratings = pd.DataFrame({"user": ["x", "x"], "movie_id": ["300", "7"], "rating": [4, 3]})
    with Recommender() as recommender:
        recommender.load(ratings)
        recommender.rate("ann", "id:300", 5)
        recommender.load(
            ratings, pd.DataFrame({"movie_id": ["300", "7"], "title": ["Quiz Show", "300"]}), replace=True
        )
        assert recommender.store.history("ann") == {}
        recommender.load(ratings, replace=True)
        assert recommender.store.history("ann") == {"300": 5}
