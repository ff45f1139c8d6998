"""A graph that is already there: used in place, and left as it was."""

import pandas as pd
import pytest

from cypher import statement
from loader.core.entry import Entry
from recommender import DataError, NotFoundError, NotReadyError, Recommender, ReelgraphError, UsageError
from tests.fixtures import put, query, tiny
from tests.live.graphs import RENAMED, RENAMING, example_graph, schema_file, small_graph, snapshot


def ids(rows):
    return [row.movie_id for row in rows]


@pytest.fixture
def attached(on_neo4j, neo4j_server):
    small_graph(neo4j_server)
    before = snapshot(neo4j_server)
    on_neo4j.attach(RENAMED)
    on_neo4j.train()
    on_neo4j.before = before
    return on_neo4j


@pytest.mark.parametrize("renamed", [False, True])
def test_attach_train_and_detach_leave_the_example_as_it_was(
    on_neo4j, neo4j_server, data_dir, tmp_path, renamed
):
    folder = data_dir / "neo4j-example"
    example_graph(neo4j_server, folder)
    if renamed:
        query(neo4j_server, RENAMING)
    schema = schema_file(tmp_path, RENAMED | {"actor": {"key": "id", "name": "fullName"}})
    before, ratings = snapshot(neo4j_server), pd.read_csv(folder / "ratings.csv")
    [status] = on_neo4j.attach(schema if renamed else None)
    assert (status.movies, status.ratings, status.users) == (93, len(ratings), ratings["userId"].nunique())
    on_neo4j.train()
    assert [node for node in snapshot(neo4j_server)[0] if node in before[0]] == before[0]

    movies = pd.read_csv(folder / "movies.csv")[["movieId", "title", "year", "genres"]]
    with Recommender(tmp_path / "files", server="embedded") as from_files:
        from_files.load(ratings.drop(columns="name"), movies)
        from_files.train()
        for user in ratings["userId"].unique()[:20]:
            ours, theirs = (each.recommend(user, model="graph") for each in (on_neo4j, from_files))
            assert [(row.title, row.year, row.genres, row.reasons) for row in ours] == [
                (row.title, row.year, row.genres, row.reasons) for row in theirs
            ]
    for model in ("blend", "rule", "traits", "popular"):
        assert on_neo4j.recommend(like=["Toy Story", "Heat", "Casino"], model=model)
    short = on_neo4j.recommend("630", where="runtime<90")
    assert short and all(
        row.properties["runtime"] < 90 and "plotEmbedding" not in row.properties for row in short
    )
    assert {row.rated_at for row in on_neo4j.export("630") if row.title == "Toy Story"} == {
        "2015-10-02T17:42:14Z"
    }
    if not renamed:
        saved = query(neo4j_server, statement("browser/recommend"), userId="630")
        assert [row["movieId"] for row in saved] == ids(on_neo4j.recommend("630", model="graph"))

    on_neo4j.rate("me", "Heat", 5)
    on_neo4j.detach()
    assert snapshot(neo4j_server) == before
    assert not [*on_neo4j.home.glob("trained/*/*")]


def test_their_edges_count_at_once_and_their_nodes_after_training(attached, neo4j_server):
    first = attached.recommend(1)[0]
    assert first.stars is None and "watched" in "".join(first.reasons)
    play = "MERGE (u:Customer {id: $user}) MERGE (m:Title {`title id`: $film}) CREATE (u)-[:PLAYED]->(m)"
    query(neo4j_server, play, user=1, film=int(first.movie_id))
    assert first.movie_id not in ids(attached.recommend(1, n=30))
    query(neo4j_server, play, user=99, film=3)
    assert "Film 3" in attached.recommend(99)[0].reasons[0]
    with pytest.raises(NotFoundError):
        attached.recommend("099")

    query(neo4j_server, "CREATE (:Title {`title id`: 31, name: 'Newcomer, The', available: true})")
    query(neo4j_server, "MATCH (m:Title {`title id`: 5}) DETACH DELETE m")
    assert len({row.user for row in attached.recommend_all(n=1)}) == 31
    attached.train()
    assert [(row.title, row.properties) for row in attached.recommend(1, where="available=true")] == [
        ("The Newcomer", {"available": True})
    ]
    assert "5" not in ids(attached.recommend(n=40))


def test_what_is_added_stands_beside_their_graph_and_is_saved(attached, neo4j_server):
    theirs = "MATCH (u:Customer|Title)-[r]-() WHERE type(r) <> 'LEADS_TO' RETURN count(r) AS edges"
    edges, [status] = query(neo4j_server, theirs), attached.status()
    seen, unseen = (
        next(row for row in attached.export(1) if not row.rating).movie_id,
        attached.recommend(1)[0].movie_id,
    )
    batch = [
        {"movie_id": "x", "title": "Extra", "genres": "genre 1", "director": "Director 1", "available": True},
        {"user": 1, "movie_id": seen, "timestamp": 1700000000},  # which their graph has already
        {"user": 1, "movie_id": unseen},
        {"user": "new", "movie_id": "x", "rating": 8},
    ]
    [added] = attached.add(batch)
    assert (added.views, added.ratings, added.users, added.movies) == (1, 1, 1, 1)
    assert attached.add(batch).notes[-1] == "Nothing in this was new."
    assert attached.store.history("new") == {"x": 4}  # on their scale
    attached.rate(1, movie_id=seen, stars=1)
    attached.rate("me", "Film 4", 5)
    assert attached.store.history("1")[seen] == 1 and unseen not in ids(attached.recommend(1, n=30))
    for _ in range(2):
        assert ids(attached.recommend("me", where="available=yes", genre="Genre 1", person="Director 1")) == [
            "x"
        ]
        [now] = attached.status()
        assert (now.users, now.movies, now.directors, now.views) == (32, 31, 7, status.views + 1)
        attached.train()
    assert query(neo4j_server, theirs) == edges

    attached.detach()
    assert snapshot(neo4j_server) == attached.before
    [folder] = attached.home.glob("saved/*")
    attached.attach(RENAMED)
    attached.add(folder)
    attached.import_ratings(next(folder.glob("people/*")), "me")
    assert [attached.store.history(user) for user in ("new", "me")] == [{"x": 4}, {"4": 5}]
    assert attached.store.history("1")[seen] == 1 and attached.search("Extra")[0].properties == {
        "available": True
    }


def test_what_is_theirs_is_never_changed(attached, neo4j_server):
    seen = attached.export(1)[0].movie_id
    for change in (
        lambda: attached.unrate(1, movie_id=seen),
        lambda: attached.forget(1),
        lambda: attached.rate(1, movie_id=2, stars=1),
        lambda: attached.add([{"user": 2, "movie_id": 9}, {"movie_id": 1, "title": "Renamed"}]),
        lambda: attached.add([{"movie_id": 1, "available": False}]),
    ):
        with pytest.raises(UsageError, match="never"):
            change()
    with pytest.raises(ReelgraphError, match="attached"):
        attached.load("sample", replace=True)
    assert not attached.detach().notes[0].startswith("Saved")
    with pytest.raises(NotFoundError):
        attached.forget(1)
    assert snapshot(neo4j_server) == attached.before


def test_their_later_word_wins_over_what_was_added(attached, neo4j_server):
    attached.add(
        [{"movie_id": 50, "title": "Later", "available": True}, {"user": 1, "movie_id": 50, "rating": 2}]
    )
    attached.rate("77", "Film 1", 5)
    query(
        neo4j_server,
        """MATCH (u:Customer {id: 1}) CREATE (m:Title {`title id`: 50, name: 'Later', available: false}),
           (u)-[:SCORED {score: 9, at: NaN}]->(m),
           (:Customer {id: 77})-[:SCORED {score: 6, at: 1700000000000000}]->(m)""",
    )
    attached.train()
    assert attached.store.history("1")["50"] == 4.5 and not attached.recommend(where="available=true")
    assert next((row.rating, row.rated_at[:4]) for row in attached.export(77)) == (3, "2023")
    assert attached.unrate(1, movie_id=50).notes[0].endswith("stays.")


def test_a_view_of_a_film_that_they_lack_makes_no_film(attached, neo4j_server):
    assert [attached.add([{"user": 1, "movie_id": 60}])[0].views for _ in range(2)] == [1, 0]
    assert attached.train()[0].movies == 30
    query(neo4j_server, "CREATE (:Title {`title id`: 60, name: 'Sixty'})")
    attached.train()
    assert "60" in ids(attached.recommend(2, n=40)) and "60" not in ids(attached.recommend(1, n=40))


def test_their_own_leads_to_edges_stay_apart(on_neo4j, neo4j_server):
    small_graph(neo4j_server)
    query(
        neo4j_server,
        "MATCH (a:Title {name: 'Film 1'}), (b:Title {name: 'Film 2'}) CREATE (a)-[:LEADS_TO]->(b)",
    )
    before = snapshot(neo4j_server)
    on_neo4j.attach(RENAMED)
    on_neo4j.train()
    assert (
        on_neo4j.recommend(1, model="graph")
        and len(query(neo4j_server, "MATCH ()-[r:LEADS_TO]->() RETURN r")) == 1
    )
    on_neo4j.detach()
    assert snapshot(neo4j_server) == before


def test_attaching_again_changes_nothing_and_another_schema_is_refused(attached):
    assert attached.attach(RENAMED)[0].trained
    with pytest.raises(ReelgraphError, match="another schema"):
        attached.attach()


def test_people_who_are_there_already_are_kept(on_neo4j, neo4j_server):
    small_graph(neo4j_server)
    on_neo4j.store.take_in({"me": lambda _: [Entry("Film 4", 1994, rating=5)]}, "")
    on_neo4j.attach(RENAMED)
    assert on_neo4j.store.history("me") == {"4": 5}
    assert not query(neo4j_server, "MATCH (u:User) RETURN u")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"user": {}}, r"Looked for \(:User\) nodes, and found the labels Category, Crew, Customer, Title"),
        ({"user": {"label": "Customer"}}, r"property userId on \(:Customer\), and found the properties id"),
        ({"movie": RENAMED["movie"] | {"title": "titel"}}, "titel on .*name, released, title id"),
        ({"user": {"label": "Category", "key": "id"}}, r"\(:Category\)-\[:SCORED\]-\(:Title\), and found"),
        ({"view": {"type": "VIEWED"}}, r"found the edges .*\(:Customer\)-\[:PLAYED\]->\(:Title\)"),
        ({"rating": {"type": "SCORED", "stars": "score"}}, "ratings from 0 to 5 in score, and found 8 to 8"),
        ({"genre": {"label": "Category", "type": "CONTAINS"}}, "property name in .* id, label"),
        ({"films": {}}, r"\[films\] is no section"),
        ({"user": {"lable": "Customer"}}, "has no 'lable'"),
        ({"user": {"label": "x`) DETACH DELETE (n"}}, "a name in quotes"),
    ],
)
def test_a_graph_that_does_not_fit(on_neo4j, neo4j_server, change, message):
    small_graph(neo4j_server)
    before = snapshot(neo4j_server)
    with pytest.raises(DataError, match=message):
        on_neo4j.attach(RENAMED | change)
    assert snapshot(neo4j_server) == before


def test_loaded_data_is_neither_attached_nor_detached(recommender):
    put(recommender.store, tiny(), replace=False)
    with pytest.raises(ReelgraphError, match=r"from a load|NEO4J_URI"):
        recommender.attach()
    with pytest.raises(NotReadyError if recommender.store.traversal else ReelgraphError):
        recommender.detach()
    assert recommender.store.counts() == tiny().counts()
