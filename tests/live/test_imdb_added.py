"""`add` of IMDb's files, and a film's facts through each store."""

import pandas as pd
import pytest

from recommender import UsageError
from tests.fixtures import write_imdb
from tests.live.graphs import example_graph

TITLES = [
    ("0078748", "movie", "Alien: The Eighth Passenger", 1979, "Horror", 900_000),
    ("0083658", "movie", "Blade Runner", 1982, "Sci-Fi", 800_000),
    ("18412256", "movie", "Alien: Romulus", 2024, "Horror,Sci-Fi", 250_000),
    ("13287846", "movie", "Napoleon", 2023, "Drama,History", 160_000),
    ("0000001", "movie", "Witness", 2021, "Drama", 400),
    ("0000002", "movie", "Obscure", 2022, "Drama", 40),
    ("0903747", "tvSeries", "Breaking Bad", 2008, "Drama", 1_200_000),
]
CREDITS = [
    ("13287846", "nm0000631", "Ridley Scott", "director"),
    ("18412256", "nm7", "Cailee Spaeny", "actress"),
]


@pytest.fixture
def imdb(tmp_path):
    return write_imdb(tmp_path / "imdb", TITLES, CREDITS)


def titles(rows):
    return [row.title for row in rows]


def test_new_films_are_listed_and_matched_at_once(on_tiny, imdb, monkeypatch):
    monkeypatch.setattr(on_tiny.store, "batch_rows", 4)
    on_tiny.import_ratings(pd.DataFrame({"title": ["Alien: Romulus"], "year": 2024, "rating": 5}), "me")
    added = on_tiny.add(imdb)
    assert (added[0].movies, added[0].credits) == (5, 2)
    assert "Rows of me that have found their film: 1." in added.notes and "min_votes=400" in "".join(
        added.notes
    )
    assert [row.movie_id for row in on_tiny.export("me")] == ["tt18412256"]
    assert "Alien: Romulus" not in titles(on_tiny.recommend("me"))

    [napoleon] = on_tiny.recommend("a", years=2023)
    assert (
        napoleon.reasons[0]
        == "Ridley Scott directed Alien: The Eighth Passenger and Blade Runner, which you liked"
    )
    assert (napoleon.facts.runtime, napoleon.facts.votes, napoleon.facts.tags) == (100, 160_000, ("history",))
    assert on_tiny.similar("Alien").notes == ["Similar to: Alien: The Eighth Passenger (1979)."]

    assert "Nothing in this was new." in on_tiny.add(imdb).notes
    assert on_tiny.add(imdb, min_votes=40)[0].movies == 1
    on_tiny.train()
    assert on_tiny.status()[0].movies == 9 and not on_tiny.search("Breaking Bad")


def test_wrong_calls_say_what_is_for_imdb(on_tiny, imdb):
    for sources, options in [
        ([imdb, [{"movie_id": 1}]], {}),
        ([[{"movie_id": 1}]], {"min_votes": 5}),
        ([imdb], {"refresh": True}),
    ]:
        with pytest.raises(UsageError, match="IMDb's files"):
            on_tiny.add(*sources, **options)


def test_facts_are_kept_changed_and_saved(on_tiny):
    row = {
        "movie_id": 1,
        "runtime": 117,
        "language": "en",
        "plot": "A {ship}.",
        "keywords": ["space"],
        "country": "UK",
    }
    assert [on_tiny.add([row])[0].movies for _ in range(2)] == [1, 0]
    on_tiny.add([{"movie_id": 1, "runtime": 116, "keywords": ["cat"], "country": "US"}])
    facts = on_tiny.search("Alien")[0].facts
    assert (facts.runtime, facts.plot, facts.countries, facts.tags) == (
        116,
        "A {ship}.",
        ("United States",),
        ("cat", "space"),
    )
    assert on_tiny.recommend(about="ships")[0].reasons[0] == "its plot has “A {ship}.”"

    on_tiny.load(pd.DataFrame({"user": ["x"], "movie id": ["1"], "rating": [4]}), replace=True)
    on_tiny.add(*(on_tiny.home / "saved").iterdir())
    on_tiny.train()
    assert on_tiny.recommend(runtime=116)[0].facts == facts


def test_an_attached_graph_gives_its_facts_and_takes_only_new_films(on_neo4j, neo4j_server, data_dir, imdb):
    example_graph(neo4j_server, data_dir / "neo4j-example")
    on_neo4j.attach()
    on_neo4j.train()
    assert titles(on_neo4j.recommend(about="cowboy doll", runtime=90, language="en")) == ["Toy Story"]
    write_imdb(imdb, [("0114709", "movie", "Renamed", 1995, "Comedy", 900), *TITLES[2:4]])
    assert on_neo4j.add(imdb)[0].movies == 2
    assert {"Napoleon", "Alien: Romulus"} < set(titles(on_neo4j.recommend(where="runtime=100", n=99)))
    on_neo4j.detach()
