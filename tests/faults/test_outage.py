"""Neo4j dies, and comes back."""

import time

import httpx
import neo4j
import pytest
from neo4j.exceptions import IncompleteCommit

from recommender import Recommender, UnavailableError
from recommender.services.home import default_home
from recommender.store.neo4j.local import launcher
from tests.faults.child import PATIENCE, Child
from tests.faults.scene import FILMS, edition, loaded_users, loading, one_line, record, succeed
from tests.fixtures import put, query, serving, start_neo4j, tiny

MANY = 4000  # users, whose ratings take several transactions


@pytest.fixture
def start(neo4j_version):
    """Starts a Neo4j of the default home's own."""
    yield lambda: start_neo4j(default_home(), heap="512m", version=neo4j_version, ephemeral=True).server
    kill()


def kill():
    if process := launcher._Folder.of(default_home()).process():
        process.kill()
        process.wait()


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_load_and_a_server_outlive_a_restart(start, source, tmp_path):
    server = start()
    succeed(*loading(source))
    with (
        Recommender() as recommender,
        serving(recommender) as address,
        httpx.Client(base_url=f"{address}/api", timeout=60, trust_env=False) as api,
    ):
        api.post("rate", json={"user": "me", "movie": FILMS[0], "stars": 5}).raise_for_status()
        load = loading(edition(tmp_path, MANY))
        child = Child(*load).write()
        until(lambda: query(server, "MATCH ()-[r:RATED]->() RETURN count(r) AS n")[0]["n"] > MANY)
        kill()

        rating = {"user": "me", "movie": FILMS[1], "stars": 1}
        for answer in (api.get("health"), api.get("recommend?user=me"), api.post("rate", json=rating)):
            assert (answer.status_code, answer.headers["retry-after"]) == (503, "2")

        start()
        outcome = child.outcome()
        if outcome.exit_code:  # on a machine so slow that the restart outlasts the load's patience
            assert "does not answer" in one_line(outcome)
            succeed(*load)
        assert loaded_users() == MANY
        assert record() == {FILMS[0]: 5}
        assert api.post("rate", json=rating).status_code == 200


@pytest.fixture
def lose_reply(monkeypatch):
    """Makes the nth write from now go through, and its connection break before the reply."""
    execute_write = neo4j.Session.execute_write

    def arm(nth):
        writes = []

        def write(session, work):
            writes.append(execute_write(session, work))
            if len(writes) == nth:
                raise IncompleteCommit("The connection broke.")
            return writes[-1]

        monkeypatch.setattr(neo4j.Session, "execute_write", write)

    return arm


def test_a_load_goes_on_when_the_reply_to_a_commit_is_lost(on_neo4j, lose_reply):
    lose_reply(10)
    put(on_neo4j.store, tiny(), replace=False)
    assert on_neo4j.store.counts() == tiny().counts()


def test_a_rating_whose_reply_is_lost_can_be_given_again(on_neo4j, lose_reply):
    put(on_neo4j.store, tiny(), replace=False)
    lose_reply(1)
    with pytest.raises(UnavailableError, match="Run this again"):
        on_neo4j.rate("me", "Witness", 4)
    on_neo4j.rate("me", "Witness", 4)
    assert [row.rating for row in on_neo4j.export("me")] == [4]
