"""`load --replace` saves what was added since the last load, or written in Cypher."""

import json

import pandas as pd
import pytest

from recommender import NotFoundError
from recommender.services import saving
from tests.fixtures import query


@pytest.fixture
def load(tables):
    movies, ratings = tables
    events = ratings[:500].assign(rating=ratings["rating"].where(ratings.index % 3 > 0) * 0.9 + 0.1)
    return lambda recommender: recommender.load(events, movies.assign(score=movies["year"] / 7), replace=True)


def test_data_that_has_not_changed_saves_nothing(recommender, load):
    load(recommender)
    recommender.rate("me", "Alien", 5)
    recommender.seen("me", "Heat")
    recommender.train()
    load(recommender)
    assert not (recommender.home / "saved").exists()


def test_what_was_added_is_saved_and_can_be_added_again(recommender, load):
    def held():
        exports = [recommender.export(user) for user in ("1", "zoe", "me")]
        return recommender.status(), exports, recommender.search("Anora") + recommender.search("Heat", n=1)

    load(recommender)
    recommender.rate("me", "Alien", 5)
    film = {
        "movie_id": "x",
        "title": "Anora (Ani) (2024)",
        "genres": "Comedy",
        "director": "Sean Baker",
        "runtime": 139,
    }
    views = [{"user": user, "movie_id": "x", "timestamp": 10**9} for user in ("1", "zoe", "me")]
    recommender.add([film, {"title": "Heat", "available": "no", "runtime": 1}, *views])
    recommender.rate("1", "Alien", 1)
    before = held()
    [note] = [note for note in load(recommender).notes if note.startswith("Saved")]
    [folder] = recommender.home.glob("saved/*")
    assert str(folder) in note and recommender.store.history("zoe") is None
    recommender.add(folder)
    assert held() == before and recommender.search("Ani")[0].title == "Anora"

    recommender.forget("zoe")
    assert set(pd.read_parquet(folder / "events.parquet")["user"]) == {"1", "me"}
    with pytest.raises(NotFoundError):
        recommender.forget("zoe")


def test_what_was_written_in_cypher_is_saved(on_neo4j, neo4j_server, load):
    load(on_neo4j)
    on_neo4j.rate("me", "Alien", 5)
    query(
        neo4j_server,
        """MATCH (a:User {userId: '1'}), (b:User {userId: '10'}), (me:User {userId: 'me'}),
                 (m:Movie {title: 'Heat'}), (n:Movie {title: 'Fargo'}), (g:Genre {name: 'Crime'})
           SET m.runtime = 1, n.vector = range(1, 200), a.likes = 'horror', g:Featured
           CREATE (a)-[:SIMILAR {weight: 1}]->(b), (me)-[:WANTS]->(m), (me)-[:RATED {rating: 2.0}]->(n)
           WITH b MATCH (b)-[r:RATED]->() WITH r LIMIT 1
           SET r.rating = 0.75, r.weight = 1, r.timestamp = datetime('2024-01-31')""",
    )
    on_neo4j.rate("me", "Aliens", 5)
    load(on_neo4j)
    [folder] = on_neo4j.home.glob("saved/*")
    graph = [json.loads(line) for line in (folder / "graph.jsonl").read_text().splitlines()]
    assert sorted(record.get("type") or "+".join(record["labels"]) for record in graph) == [
        *("Featured+Genre", "Movie", "RATED", "SIMILAR", "User", "WANTS")
    ]
    assert set(pd.read_parquet(folder / "events.parquet")["user"]) == {"10", "me"}
    on_neo4j.add(folder)
    assert on_neo4j.search("Heat")[0].facts.runtime == 1 and 0.75 in on_neo4j.store.history("10").values()
    assert len(on_neo4j.export("me")) == 3 and on_neo4j.export(10)[-1].rated_at == "2024-01-31T00:00:00Z"


def test_nothing_is_lost_when_saving_fails(recommender, load, monkeypatch):
    load(recommender)
    recommender.add([{"user": "zoe", "movie": "Alien"}])
    with monkeypatch.context() as patch, pytest.raises(NotADirectoryError):
        patch.setattr(saving, "FOLDER", "busy.lock/saved")
        load(recommender)
    load(recommender)
    recommender.add(*recommender.home.glob("saved/*"))
    assert recommender.store.history("zoe")


def test_changes_that_cancel_out_are_saved_too(recommender):
    events = pd.DataFrame({"user": [*"aabb"], "movie_id": [1, 2, 1, 3], "rating": [5, 4, None, None]})
    recommender.load(events)
    recommender.unrate("b", movie_id=3)
    recommender.add(
        [{"user": "b", "movie_id": 2}, *({"user": "a", "movie_id": m, "rating": m + 3} for m in (1, 2))]
    )
    recommender.load(events, replace=True)
    recommender.add(*recommender.home.glob("saved/*"))
    assert recommender.store.history("a") == {"1": 4, "2": 5} and "2" in recommender.store.history("b")


def test_a_customer_who_rated_first_stops_no_later_load(recommender):
    recommender.load(pd.DataFrame({"user": "a", "movie_id": [1, 2, 3]}))
    recommender.rate("new", movie_id=1, stars=4)
    recommender.seen("new", movie_id=2)
    recommender.load(pd.DataFrame({"user": ["a", "a", "new"], "movie_id": [1, 2, 3]}), replace=True)
    recommender.add(*recommender.home.glob("saved/*"))
    assert [(row.rating, row.views) for row in recommender.export("new")] == [(None, 1), (4, 0), (None, 1)]
