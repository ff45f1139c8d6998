"""Events without stars."""

import numpy as np
import pandas as pd
import pytest

from cypher import statement
from loader import sources
from loader.tables.options import Options
from recommender import DataError, NotReadyError, Recommender
from recommender.models.ratings import as_stars
from tests.fixtures import query, run, run_json


def rows_of(folder, files, *extras, **options):
    for name, text in files.items():
        (folder / name).write_text(text)
    source = folder / next(iter(files)) if extras or len(files) == 1 else folder
    dataset = sources.read(source, [folder / name for name in extras], Options(**options), cache=folder)
    table = dataset.ratings.drop(columns="sequence").astype(object).where(dataset.ratings.notna(), None)
    return sorted(map(tuple, table.to_numpy().tolist()), key=repr)


@pytest.mark.parametrize(
    "text",
    [
        "user,movie,timestamp\na,m1,1700006400\na,m1,1700092800\nb,m2,1700006400\n",
        "Log\n\nCustomer ID;Item;Viewed at;On\na;m1;15.11.2023;tv\n\na;m1;16.11.2023;tv\nb;m2;15.11.2023;\n",
        "user,movie,date\na,m1,2023-11-15\na,m1,2023-11-16\na,m1,2023-11-16\nb,m2,2023-11-15\n",
        "user,movie,start_time\na,m1,2023-11-15\na,m1,2023-11-16\nb,m2,2023-11-15\n",
        "user,movie,date,time\na,m1,2023-11-15,00:00\na,m1,2023-11-16,00:00\nb,m2,2023-11-15,\n",
        "user,movie,ts,Event Type\na,m1,1700006400,play_start\na,m1,1700092800,Viewed\nb,m2,1700006400,view\n"
        "b,m1,1700006400,add_to_watchlist\nb,m1,1700006400,impression\n",
        "user,movie,date,status\na,m1,2023-11-15,started\na,m1,2023-11-16,finished\nb,m2,2023-11-15,completed\n",
        "user,movie,rating,date\na,m1,,2023-11-15\na,m1,,2023-11-16\nb,m2,,2023-11-15\n",
        "user,movie,watched\na,m1,2023-11-15\na,m1,2023-11-16\nb,m2,2023-11-15\nb,m1,\n",
        "user,movie,seen,date\na,m1,yes,2023-11-15\na,m1,1,2023-11-16\nb,m2,Yes,2023-11-15\nb,m1,no,2023-11-15\n",
    ],
)
def test_a_log_as_people_save_it(tmp_path, text):
    assert rows_of(tmp_path, {"log.csv": text}) == [
        ("a", "m1", None, 1700006400),
        ("a", "m1", None, 1700092800),
        ("b", "m2", None, 1700006400),
    ]


def test_the_time_of_day_may_have_a_column_of_its_own(tmp_path):
    rows = rows_of(
        tmp_path, {"log.csv": "user,movie,date,time\na,m1,15.11.2023,10:00\na,m1,15.11.2023,20:00\n"}
    )
    assert [row[3] - 1700006400 for row in rows] == [36_000, 72_000]


def test_a_column_may_count_the_views(tmp_path):
    assert len(rows_of(tmp_path, {"log.csv": "user,movie,plays\na,m1,3\na,m2,0\nb,m1,5000\n"})) == 23


@pytest.mark.parametrize("extras", [(), ["views.csv"]])
def test_views_beside_ratings(tmp_path, extras):
    files = {"ratings.csv": "user,movie,rating\na,m1,4\n", "views.csv": "user,movie\na,m1\nb,m2\nb,m2\n"}
    files |= {"tags.csv": "user,movie,tag\na,m3,fun\n", "watchlist.csv": "user,movie\na,m4\n"}
    files |= dict.fromkeys(
        ["dislikes.csv", "playlists.csv", "watch_later.csv", "shelf.csv"], "user,movie\na,m5\n"
    )
    assert rows_of(tmp_path, files, *extras) == [("a", "m1", 4, None), ("a", "m1", None, None)] + 2 * [
        ("b", "m2", None, None)
    ]


def test_what_may_not_be_views_is_asked_about(tmp_path):
    with pytest.raises(DataError, match="named as a watchlist"):
        rows_of(tmp_path, {"watchlist.csv": "user,movie\na,m1\n"})
    assert rows_of(tmp_path, {"x.csv": "user,movie,Note\na,m1,4\n"}, columns="user,movie,-")[0][2] is None


def test_every_command_works_or_says_why_not(service):
    said = ""
    for command in (
        *(f"recommend 1 --model {model}" for model in ("blend", "graph", "rule", "popular")),
        *("recommend 1 2", "recommend --all -n 1", "recommend 1 --variety 1 --discover 1", "similar Alien"),
        *("taste 1", "genres Alien", "genres --model bernoulli -n 3", "search alien", "export 1", "status"),
    ):
        result = run(*command.split())
        assert result.exit_code == 0 and result.stdout, (command, result.stderr)
        said += result.stdout * command.startswith("recommend")
    assert "because you watched" in said and "watched by" in said
    assert "★" not in said and "liked" not in said
    assert {row[name] for row in run_json("recommend", 1, 2) for name in ("stars", "like_probability")} == {
        None
    }
    assert service.starters() and service.recommend(1, like="Alien")
    for refused in (
        lambda: service.predict(1, "Alien"),
        lambda: service.recommend(1, model="traits"),
        lambda: service.evaluate("ratings"),
    ):
        with pytest.raises(NotReadyError, match="too few ratings"):
            refused()


@pytest.mark.parametrize("protocol", ["likes", "new-user", "holdout", "new-movie", "recbole"])
def test_views_are_what_the_protocols_look_for(tables, tmp_path, protocol):
    with Recommender(tmp_path) as films:
        films.load(tables[1].drop(columns="rating"), tables[0])
        rows = films.evaluate(protocol, repeats=1).to_frame().set_index("model").iloc[:, 0]
    assert rows["blend"] > 0.9 * rows["popular"] > 0


def test_repeats_count_as_more_interest_in_every_form_of_the_walk(service, request):
    def scores():
        rows = service.recommend("new", model="graph", n=10)
        if service.store.traversal:
            saved = query(
                request.getfixturevalue("neo4j_server"), statement("browser/recommend"), userId="new"
            )
            assert [row["score"] for row in saved] == pytest.approx([row.score for row in rows])
        return np.array([row.score for row in rows])

    service.add([{"user": "new", "movie": "Alien", "timestamp": 10**9}])
    once = scores()
    service.add([{"user": "new", "movie": "Alien", "timestamp": 10**9 + day} for day in range(3)])
    assert scores() == pytest.approx(once * 4.5 / 3.5)
    service.rate("new", "Alien", 4)  # which says more than any number of views
    assert scores() == pytest.approx(once * 4 / 3.5)
    assert service.recommend("new", model="graph")[0].reasons == ("because you liked Alien",)


def test_training_counts_views_as_a_list_does(service):
    service.add([{"user": "1", "movie": "Alien", "timestamp": 10**9 + day} for day in range(5)])
    dataset, catalogue = service.store.read(), service._home.trained().catalogue
    ratings = catalogue.ratings_in(dataset).take(np.flatnonzero(dataset.user_ids == "1"))
    history = catalogue.locate(service.store.history("1"))
    assert dict(zip(ratings.movies.values, ratings.stars, strict=True)) == pytest.approx(history)
    assert as_stars(ratings.stars).max() >= 4.7


def test_with_enough_ratings_beside_the_views_there_are_stars(tables, tmp_path):
    movies, ratings = tables
    with Recommender(tmp_path) as films:
        films.load(ratings.assign(rating=ratings["rating"].where(ratings["user_id"] > "5")), movies)
        films.train()
        assert all(0.5 < row.stars <= 5 and "liked" not in row.reasons[0] for row in films.recommend("1"))
        assert "liked" in films.recommend("6")[0].reasons[0]


def test_ml_100k_without_its_stars(data_dir, tmp_path):
    views = pd.read_csv(
        data_dir / "ml-100k/u.data", sep="\t", names=["user", "movie_id", "rating", "timestamp"]
    )
    with Recommender(tmp_path) as films:
        films.load(views.drop(columns="rating"))
        assert films.evaluate("likes", repeats=1)[0].ndcg >= 0.43
