"""kill -9 at random moments of a command's writing. REELGRAPH_KILLS says how many times for each."""

import os
import random
from itertools import count
from pathlib import Path

import pytest

from recommender.store.server import configured
from tests.faults.child import Child
from tests.faults.scene import (
    FILMS,
    USERS,
    diary,
    edition,
    follow,
    leftovers,
    loaded_users,
    loading,
    my_list,
    record,
    refusal,
    succeed,
)
from tests.fixtures import environment, query, run, run_json
from tests.live.graphs import RENAMED, schema_file, small_graph, snapshot

KILLS = int(os.environ.get("REELGRAPH_KILLS", 3))


class Killer:
    """Aims within the time that the command's latest whole run spent writing. The first run is spared."""

    def __init__(self, server):
        self._server = server
        self._chance = random.Random(0)
        self._window = None
        self._kills = 0

    def rounds(self):
        for number in count(1):
            yield number
            if self._kills == KILLS:
                return

    def survives(self, *arguments):
        """Run a command, and say whether it reported success before the kill."""
        child = Child(*arguments).write()
        outcome = child.kill_after(self._chance.uniform(0, self._window)) if self._window else child.outcome()
        if outcome:
            assert outcome.exit_code == 0, outcome.stderr
            self._window = outcome.seconds_writing
            return True
        self._kills += 1
        if self._server:  # wait for a commit that was already on its way
            query(self._server, "MATCH (n:Reelgraph|ReelgraphGate) SET n.waited = true REMOVE n.waited")
        return False


@pytest.fixture
def killer(home):
    return Killer(configured(home))


def lists():
    """A traversal and its array form add up in different orders, so scores are rounded."""
    rows = [row for model in ("blend", "graph", "rule") for row in my_list("--model", model)]
    return [row | {"score": round(row["score"], 9)} for row in rows]


def test_load(killer, home, tmp_path):
    for number in killer.rounds():
        old, new, old_lists = loaded_users(), USERS + number, lists()
        load = loading(edition(tmp_path, new))
        if killer.survives(*load) or loaded_users() != old:
            assert loaded_users() == new
        else:
            assert lists() == old_lists
            succeed("rate", "me", FILMS[0], 5)
        assert record() == {FILMS[0]: 5}
        succeed(*load)
        assert loaded_users() == new
        assert not leftovers(home)
        follow(refusal("recommend", "me"))


def test_train(killer, home):
    old = lists()
    succeed("train", "--like-from", 3)
    new = lists()
    assert new != old
    for _ in killer.rounds():
        succeed("train", "--like-from", 4)
        assert not leftovers(home)
        if killer.survives("train", "--like-from", 3):
            assert lists() == new
        else:
            assert lists() in (old, new)
        assert record() == {FILMS[0]: 5}
    succeed("train")
    assert not leftovers(home)


def ratings_in_store():
    return run_json("status")[0]["ratings"]


def test_import(killer, tmp_path):
    whole = dict.fromkeys(FILMS, 4)
    for number in killer.rounds():
        before, person = ratings_in_store(), f"person {number}"
        command = "import", diary(tmp_path), "--user", person
        allowed = [whole] if killer.survives(*command) else [whole, {}]
        assert record(person) in allowed
        assert ratings_in_store() == before + len(record(person))
        succeed(*command)
        assert record(person) == whole
    assert record() == {FILMS[0]: 5}


def test_rate(killer):
    others = ratings_in_store() - 1
    for number in killer.rounds():
        old, film, stars = record(), FILMS[number % 20], number % 3 + 1
        new = old | {film: stars}
        allowed = [new] if killer.survives("rate", "me", film, stars) else [new, old]
        assert record() in allowed
        assert ratings_in_store() == others + len(record())
    assert my_list()


def test_add(killer, tmp_path):
    for number in killer.rounds():
        folder = tmp_path / f"batch-{number}"
        folder.mkdir()
        (folder / "movies.csv").write_text(
            f"movie id,title,genres,available\nnew{number},New {number},Drama,yes"
        )
        rows = [f"{user},new{number},{user % 5 or ''}" for user in range(1000 * number, 1000 * number + 200)]
        (folder / "events.csv").write_text(
            "\n".join(["user,movie id,rating", *rows, "1,3,", f"me,new{number},2"])
        )
        [before] = run_json("status")
        more = {"users": 200, "movies": 1, "ratings": 161, "views": 40 + (number == 1)}
        whole = before | {name: before[name] + count for name, count in more.items()}
        allowed = [whole] if killer.survives("add", folder) else [whole, before]
        assert run_json("status")[0] in allowed
        succeed("add", folder)
        assert run_json("status") == [whole]
        assert run_json("recommend", "2", "--where", "available=yes", "-n", 100)[number - 1]


def test_attach_and_detach(empty_neo4j, monkeypatch, tmp_path):
    for name, value in environment(empty_neo4j).items():
        monkeypatch.setenv(name, value)
    small_graph(empty_neo4j)
    theirs, attach = snapshot(empty_neo4j), ("attach", "--schema", schema_file(tmp_path, RENAMED))
    attaching, detaching = Killer(empty_neo4j), Killer(empty_neo4j)

    for number in attaching.rounds():
        attaching.survives(*attach)
        if number % 2:  # either command takes over from what was left
            succeed(*attach)
            succeed("train")
            assert run_json("recommend", "1")
        run("detach")
        assert snapshot(empty_neo4j) == theirs

    for number in detaching.rounds():
        succeed(*attach)
        succeed("rate", f"person {number}", "Film 1", 4)
        succeed("train")
        if not detaching.survives("detach"):
            run("detach")
        assert snapshot(empty_neo4j) == theirs
        assert list(Path(os.environ["REELGRAPH_HOME"]).glob(f"saved/*/people/person%20{number}-*"))
