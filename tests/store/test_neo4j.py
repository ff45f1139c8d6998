"""What only a shared database needs: its schema, other people's nodes, retries and outages."""

import socket
import time
from dataclasses import replace

import pytest

from recommender import NotReadyError, Recommender, ReelgraphError, Server, UnavailableError
from recommender.store.neo4j.connection import Connection
from recommender.store.neo4j.job import Job
from tests.fixtures import put, query, tiny


def load(recommender, replace=False):
    put(recommender.store, tiny(), replace=replace)


def test_the_graph_has_the_documented_names(on_neo4j, neo4j_server):
    load(on_neo4j)
    on_neo4j.train()
    rows = query(
        neo4j_server,
        """MATCH (:User {userId: 'a'})-[r:RATED]->(m:Movie {movieId: '1'}),
                 (m)-[:IN_GENRE]->(:Genre {name: 'Horror'}),
                 (a:Actor)-[c:ACTED_IN]->(m)<-[:DIRECTED]-(d:Director), (state:Reelgraph)
           RETURN [r.rating, r.timestamp, m.title, m.year, m.imdbId, a.actorId, c.billing, d.name, d.likes,
                   state.state, state.likeFrom, state.formatVersion] AS row""",
    )
    row = [5, 1_500_000_000, "Alien", 1979, "0078748", "weaver", 1, "Ridley Scott", 3, "ready", 4, 2]
    assert rows == [{"row": row}]


@pytest.mark.parametrize("label", ["User", "Movie"])
def test_someone_elses_users_or_movies_are_refused(on_neo4j, neo4j_server, label):
    query(neo4j_server, f"CREATE (:{label} {{name: 'theirs'}})")
    with pytest.raises(ReelgraphError, match="didn't write"):
        load(on_neo4j, replace=True)
    assert query(neo4j_server, "MATCH (n) RETURN n") == [{"n": {"name": "theirs"}}]


def test_other_nodes_are_never_touched(on_neo4j, neo4j_server):
    query(
        neo4j_server, "CREATE (:Actor {name: 'Theirs'})-[:AFFINITY]->(:Genre {name: 'Drama'})<-[:ON]-(:Note)"
    )
    theirs = (
        "MATCH (n WHERE n.reelgraph IS NULL AND NOT n:Reelgraph) RETURN n, COUNT { (n)--() } ORDER BY n.name"
    )
    before = query(neo4j_server, theirs)
    for _ in range(2):
        load(on_neo4j, replace=True)
        on_neo4j.train()
    assert query(neo4j_server, theirs) == before
    assert on_neo4j.store.counts() == tiny().counts()


def test_a_load_never_cuts_someone_elses_relationships(on_neo4j, neo4j_server):
    load(on_neo4j)
    query(neo4j_server, "MATCH (m:Movie {movieId: '1'}) CREATE (:Note)-[:ABOUT]->(m)")
    with pytest.raises(ReelgraphError, match="would cut"):
        load(on_neo4j, replace=True)
    assert len(query(neo4j_server, "MATCH (:Note)-->(m) RETURN m")) == 1


def test_a_step_that_is_retried_after_its_commit_happens_once(on_neo4j, monkeypatch):
    write = Connection.write

    def twice(self, work, **options):
        write(self, work, **options)
        return write(self, work, **options)

    monkeypatch.setattr(Connection, "write", twice)
    load(on_neo4j)
    assert on_neo4j.store.counts() == tiny().counts()


def test_a_job_stops_when_another_takes_over(on_neo4j, neo4j_server):
    load(on_neo4j)
    connection = Connection(neo4j_server)
    first = Job(connection, lambda transaction: transaction.state)
    on_neo4j.train()
    with pytest.raises(NotReadyError, match="took over"):
        first.step(lambda transaction: None)
    connection.close()


def failure(server, kind=UnavailableError):
    started = time.monotonic()
    with Recommender(server=server) as recommender, pytest.raises(kind) as caught:
        recommender.status()
    assert time.monotonic() - started < 5
    assert "\n" not in str(caught.value)
    assert "secret" not in str(caught.value)
    return str(caught.value)


def test_a_wrong_password(neo4j_server):
    assert "refused the user name or password" in failure(replace(neo4j_server, password="secret"))


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
@pytest.mark.parametrize("silent", [False, True])
def test_a_server_that_is_down_or_silent(scheme, silent, monkeypatch):
    monkeypatch.setattr("recommender.store.neo4j.connection.CONNECT_SECONDS", 1)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if silent:
            ours.listen()
        uri = f"{scheme}://127.0.0.1:{ours.getsockname()[1]}"
        assert "does not answer" in failure(Server(uri, "neo4j", "secret"))


@pytest.mark.parametrize("uri", ["bolt://neo4j:secret@127.0.0.1", "secret"])
def test_a_malformed_address(uri):
    assert "NEO4J_URI" in failure(Server(uri, "neo4j", "secret"), ReelgraphError)
