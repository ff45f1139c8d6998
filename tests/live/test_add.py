"""New events and films, with no training."""

import shutil
import threading
from dataclasses import astuple

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from loader.core.events import Event, with_added
from loader.formats.own import records
from loader.join.adding import events_in
from loader.sources import read_more
from loader.tables.options import Options
from recommender import DataError, NotFoundError, Recommender, ReelgraphError
from recommender.services import adding
from recommender.services.adding import Added
from recommender.store.neo4j import people
from recommender.store.neo4j.connection import QUICK_GATES
from tests.fixtures import run, run_json

ROMULUS = {
    "movie_id": "new",
    "title": "Alien: Romulus",
    "year": 2024,
    "genres": ["horror", "Sci-Fi", "Space"],
}
ROMULUS |= {"director": "ridley scott", "cast": "Sigourney Weaver|Cailee Spaeny", "price": 119}
EVENTS = st.lists(
    st.builds(Event, st.sampled_from([None, 1.0, 4.5]), st.none() | st.integers(0, 3)), max_size=5
)


def ids(rows):
    return [row.movie_id for row in rows]


@given(EVENTS, EVENTS.filter(lambda events: sum(event.rating is not None for event in events) < 2))
def test_adding_twice_is_adding_once_and_loses_no_view(old, new):
    once = with_added(old, new)
    assert with_added(once, new) == once
    assert all(once.count(view) >= old.count(view) for view in old if view.rating is None)
    assert sum(event.rating is not None for event in once) == any(event.rating for event in old + new)


ROWS = st.fixed_dictionaries(
    {
        "user": st.integers(0, 9) | st.text("a1 @-", min_size=1, max_size=4),
        "movie_id": st.sampled_from([1, "2", "3"]),
    },
    optional={
        "rating": st.sampled_from([1, 0.5, 4.5, 5]),
        "timestamp": st.integers(10**9, 2 * 10**9)
        | st.integers(10**12, 2 * 10**12)
        | st.sampled_from(["2024-01-31T20:15:00Z", "2024-01-31T20:15:00.75+01:00", "2024-01-31T20:15:00"]),
    },
)


@given(st.lists(ROWS, min_size=1, max_size=4))
def test_plain_rows_are_read_as_the_reader_of_tables_would(sample, rows):
    if (events := records.plain_events(rows, bool)) is not None:
        read = read_more(records.frames(rows), Options(usual_scale=5), sample._home.trained().catalogue.index)
        assert events == events_in(read.ratings)


def test_an_event_changes_the_next_list_and_a_new_user_gets_one(service, tmp_path):
    [before], first = service.status(), service.recommend(1)[0]
    (tmp_path / "today.csv").write_text(
        f"User;Film;When\n1;{first.title};2024-03-01\nzoe;the matrix;2024-03-01\n"
    )
    assert run_json("add", tmp_path / "today.csv") == [vars(Added(views=2, users=1))]
    assert first.movie_id not in ids(service.recommend(1, n=200))
    assert service.recommend("zoe")[0].reasons[0] == "because you watched The Matrix"
    assert "Nothing in this was new" in run("add", tmp_path / "today.csv").stderr
    [after] = service.status()
    assert (after.users, after.views, after.movies) == (before.users + 1, before.views + 2, before.movies)


def test_a_new_film_is_found_rated_and_recommended_at_once(service, tmp_path):
    assert list(service.add([ROMULUS])) == [Added(movies=1, credits=3, properties=1)]
    assert list(service.add([ROMULUS])) == [Added()]
    with Recommender(tmp_path / "elsewhere" if service.store.traversal else service.home) as other:
        [found] = other.search("romulus")
    assert (found.genres, found.properties) == (("Horror", "Sci-Fi", "Space"), {"price": 119})
    for model in ("blend", "rule"):
        rows = service.recommend(like=["Alien", "Aliens", "Blade Runner"], model=model, n=20)
        assert "Ridley Scott directed" in "".join(rows[ids(rows).index("new")].reasons)
    assert ids(service.recommend(1, person="Spaeny", genre="Space")) == ["new"]
    assert "Alien" in [row.title for row in service.similar(movie_id="new", n=5)]
    assert service.rate("me", "Alien: Romulus", 5)[0].movie_id == "new"
    assert {"Alien", "Prometheus"} & {row.title for row in service.recommend("me", n=5)}
    assert service.status()[0].movies == 201 and {row.user for row in service.recommend_all(n=1)} > {
        "me",
        "1",
    }


def test_a_film_that_is_added_moves_no_other(sample, tmp_path):
    with Recommender(shutil.copytree(sample.home, tmp_path / "home")) as films:
        films.add(
            [ROMULUS | {"movie_id": "0", "director": "Aa Newcomer", "cast": None, "genres": "Aardvarks"}]
        )
        for model in ("blend", "graph", "rule", "traits", "popular"):
            old, new = (
                each.recommend(5, model=model, skip=["Heat", *skip])
                for each, skip in [(sample, []), (films, ["id:0"])]
            )
            assert [(row.movie_id, row.reasons, row.stars) for row in new] == [
                (row.movie_id, row.reasons, pytest.approx(row.stars)) for row in old
            ]
        assert films.taste(5) == sample.taste(5) and films.genres("Alien") == sample.genres("Alien")
        [new], [known] = films.predict(5, movie_id=0), films.predict(5, "Alien")
        assert new.high - new.low > known.high - known.low


def test_a_film_is_named_after_its_first_view_and_corrected(on_tiny):
    assert "only an id so far: 6" in "".join(on_tiny.add([{"user": "a", "movie_id": 6}]).notes)
    on_tiny.add([{"movie_id": 6, "title": "Heat (1995)", "genres": "Comedy|Crime"}])
    on_tiny.add([{"movie_id": 6, "genres": "Crime"}, {"movie_id": 6, "name": "Al Pacino", "role": "actor"}])
    on_tiny.add([{"user": "b", "movie": "id:6"}, {"user": "c", "title": "HEAT", "year": 1996}])
    assert astuple(on_tiny.search("heat")[0])[:4] == ("6", "Heat", 1995, ("Crime",))
    assert on_tiny.store.counts() == on_tiny.store.read().counts()
    assert [row.title for row in on_tiny.recommend(person="Pacino")] == ["Heat"]


def test_a_bad_row_stops_the_whole_batch(on_tiny, monkeypatch):
    before = on_tiny.status()
    with pytest.raises(DataError, match="row 2: the rating '9' is off the scale"):
        on_tiny.add([ROMULUS, *({"user": "new", "movie_id": 1, "rating": stars} for stars in (4, 9))])
    monkeypatch.setattr(adding, "MOST_ROWS", 1)
    with pytest.raises(DataError, match="folder of parts"):
        on_tiny.add([{"user": "new", "movie_id": movie} for movie in (1, 2)])
    assert on_tiny.status() == before


def test_the_later_rating_wins_and_one_star_is_no_like(on_tiny):
    def rated(stars, **when):
        on_tiny.add([{"user": "a", "movie_id": 1, "rating": stars, **when}])
        return on_tiny.store.history("a")["1"]

    assert [rated(2, date="2001-01-01"), rated(3, date="2024-01-01"), rated(1)] == [5, 3, 1]
    with pytest.raises(DataError, match="a like or one star"):
        on_tiny.add(pd.DataFrame({"user": ["a"], "movie_id": 2, "rating": 1}))
    assert on_tiny.store.counts()["ratings"] == 6


@pytest.mark.parametrize(
    ("loaded", "scale", "added", "stars"),
    [
        ({"rating": [10, 6]}, 10, 4, 2),
        ({"rating out of 10": [4, 6]}, None, 4, 2),
        ({"rating": [1, 0]}, None, 1, 5),
    ],
)
def test_ratings_are_added_on_the_scale_of_the_load(recommender, loaded, scale, added, stars):
    recommender.load(pd.DataFrame({"user": "a", "movie_id": [1, 2], **loaded}), scale=scale)
    row = {"user": "b", "movie_id": 1, "rating": added}
    recommender.add([row])
    recommender.add(pd.DataFrame([row | {"user": "c"}]))
    assert recommender.store.history("b") == recommender.store.history("c") == {"1": stars}


def test_what_is_no_event_is_told_from_what_is(on_tiny):
    on_tiny.add([{"movie_id": 1, "rating": "PG", "release_date": "2024-06-01", "market": "NO"}])
    [alien] = on_tiny.recommend(where=["release_date>=2024", "release date<2024-06-02"])
    assert (alien.year, alien.properties) == (
        1979,
        {"rating": "PG", "release_date": "2024-06-01", "market": "NO"},
    )
    for row in ({"user": None}, {"visitor": "v", "timestamp": 10**9}, {"usr": "a", "rating": 4}):
        with pytest.raises(ReelgraphError, match="user"):
            on_tiny.add([{"movie_id": 2, **row}])


def test_a_person_takes_events_too(on_tiny):
    on_tiny.rate("me", "Alien", 2)
    batch = [
        ROMULUS,
        {"user": "me", "movie_id": 2},
        *({"user": "me", "movie_id": m, "rating": 5} for m in (1, "new")),
    ]
    assert [astuple(on_tiny.add(batch)[0])[:3] for _ in range(2)] == [(1, 2, 0), (0, 0, 0)]
    assert {row.title: (row.rating, row.views) for row in on_tiny.export("me")} == {
        "Alien": (5, 0),
        "Alien: Romulus": (5, 0),
        "Blade Runner": (None, 1),
    }
    assert set(ids(on_tiny.recommend("me"))) == {"3", "4", "5"}
    on_tiny.unrate("me", "Blade Runner")
    assert on_tiny.store.history("me") == {"1": 5, "new": 5}


def test_a_loaded_user_rates_sees_unrates_and_exports(on_tiny):
    assert on_tiny.rate("a", "Alien", 3).notes == ["Alien (1979) had 5 stars before."]
    assert [on_tiny.seen("a", title)[0].rating for title in ("Aliens", "Aliens", "Witness")] == [
        None,
        None,
        2,
    ]
    assert on_tiny.unrate("a", movie_id=2)[0].rating == 4
    assert [(row["title"], row["rating"], row["views"]) for row in run_json("export", "a")] == [
        ("Witness", 2, 0),
        ("Alien", 3, 0),
        ("Aliens", None, 1),
    ]
    assert set(ids(on_tiny.recommend("a"))) == {"2", "3"}
    with pytest.raises(NotFoundError, match="neither rated nor seen"):
        on_tiny.unrate("a", "Blade Runner")
    assert on_tiny.store.counts() == on_tiny.store.read().counts()


def test_a_forgotten_user_is_gone_from_every_file(recommender):
    users = ["customer-71", "customer-71", "other"]
    recommender.load(pd.DataFrame({"user": users, "movie_id": [1, 2, 1], "rating": [5, None, 4]}))
    recommender.add([{"user": "customer-71", "movie_id": 3}, {"user": "other", "movie_id": 2}])
    with Recommender() as running:
        assert running.store.history("customer-71")
        assert recommender.forget("customer-71")[0].entries == 3
        assert running.store.history("customer-71") is None and len(running.store.history("other")) == 2
    assert recommender.train()[0].users == 1
    assert not [
        path for path in recommender.home.rglob("*") if path.is_file() and b"customer-71" in path.read_bytes()
    ]
    assert all(
        "customer-71" not in pd.read_parquet(path).to_csv() for path in recommender.home.rglob("*.parquet")
    )


@pytest.mark.parametrize("stars", [True, False])
def test_loading_most_and_adding_the_rest_is_loading_it_all(recommender, tables, tmp_path, stars):
    movies, events = tables[0], tables[1][::3]
    events = pd.concat([events, events[::7].assign(timestamp=2 * 10**9, rating=None)])
    events = (events if stars else events.drop(columns="rating")).sample(frac=1, random_state=0)
    late = (events.reset_index().index % 10 == 0) | events["movie_id"].isin(movies["movie_id"][:5])
    late |= events["user_id"] == "7"
    recommender.load(events[~late], movies[5:])
    recommender.add(events[late], movies[:5])
    recommender.train()
    with Recommender(tmp_path, server="embedded") as whole:
        whole.load(events, movies)
        assert astuple(whole.train()[0])[2:] == astuple(recommender.status()[0])[2:]
        assert list(recommender.recommend_all(n=5)) == list(whole.recommend_all(n=5))


def test_writers_at_once_lose_nothing(on_tiny):
    def write(number):
        for at in range(5):
            on_tiny.add(
                [{"user": user, "movie_id": 4, "timestamp": 10**9 + 10 * number + at} for user in ("a", "z")]
            )
            on_tiny.rate(f"person {number}", movie_id=at + 1, stars=4)

    threads = [threading.Thread(target=write, args=[number]) for number in range(6)]
    [thread.start() for thread in threads]
    on_tiny.train()
    [thread.join() for thread in threads]
    assert [row.views for user in "az" for row in on_tiny.export(user) if row.views] == [30, 30]
    assert on_tiny.store.counts()["ratings"] == 6 + 30


def test_on_neo4j_a_long_import_holds_up_no_other_writer(on_neo4j, monkeypatch):
    on_neo4j.load("sample")
    edit, others = people.edit, []

    def while_it_is_open(transaction, user, *arguments, **options):
        entries = edit(transaction, user, *arguments, **options)
        if user == "heavy":
            others.extend(on_neo4j.rate(f"other {at}", "Heat", 4) for at in range(2 * QUICK_GATES))
            others.append(on_neo4j.add([{"user": "1", "movie": "Heat"}]))
        return entries

    monkeypatch.setattr(people, "edit", while_it_is_open)
    on_neo4j.import_ratings(pd.DataFrame({"title": ["Alien"], "rating": 5}), "heavy")
    assert len(others) == 2 * QUICK_GATES + 1
