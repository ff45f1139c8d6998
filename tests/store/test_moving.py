"""People and settings follow a home from store to store."""

import shutil
from dataclasses import replace

import httpx
import pytest

from loader.core.dataset import Dataset
from recommender import NotFoundError, NotReadyError, Recommender, UnavailableError
from recommender.services import moving
from recommender.services.data import store_dataset
from recommender.services.home import default_home
from recommender.store.embedded.store import EmbeddedStore
from recommender.store.neo4j.local import launcher
from recommender.store.neo4j.store import Neo4jStore
from recommender.store.opening import open_store
from recommender.store.server import LOCAL_DATA, choose
from tests.fixtures import environment, put, run, serving, tiny

START, STOP = ("neo4j", "start"), ("neo4j", "stop", "--embedded")


@pytest.fixture
def own(empty_neo4j, monkeypatch):
    """The tests' server, in the part of the one that the launcher would take many seconds to start."""
    server = replace(empty_neo4j, local=True)

    def start(home, **_):
        (home / LOCAL_DATA).mkdir(parents=True, exist_ok=True)
        return launcher.Running(server, None, home / "password")

    monkeypatch.setattr(launcher, "run", start)
    return server


@pytest.fixture
def opened():
    """A trained home on the embedded store, which stays open as a server would."""
    with Recommender() as recommender:
        put(recommender.store, tiny(), replace=False)
        recommender.rate("ann", "Alien", 5)
        recommender.rate("ann", "Witness", 2)
        recommender.seen("bob", "Aliens")
        recommender.train(like_from=3, seed=7)
        yield recommender


def say(command):
    result = run(*command)
    assert result.exit_code == 0, result.stderr
    return result.stderr


def stars(recommender, person="ann"):
    return {row.title: row.rating for row in recommender.export(person)}


def people_in(server):
    store = open_store(default_home(), server)
    try:
        return store.people()
    finally:
        store.close()


def renumbered(user="z"):
    data = tiny()
    movies = data.movies.assign(movie_id="x" + data.movies["movie_id"])
    return Dataset.of("other", movies, data.ratings[:1].assign(user_id=user, movie_id="x2"))


def fill(server, dataset, *ratings):
    """Write to one store behind the home's back."""
    with Recommender(default_home() / "elsewhere", server=server) as recommender:
        put(recommender.store, dataset, replace=True)
        for rating in ratings:
            recommender.rate(*rating)


def test_there_and_back(own, opened):
    assert "Moved to Neo4j, with their ratings: ann, bob." in say(START)
    assert (opened.store.name, people_in(None)) == ("neo4j", [])
    assert stars(opened) == {"Alien": 5, "Witness": 2}  # with nothing loaded yet
    assert "Moved" not in say(START)

    store_dataset(opened._home, renumbered(), replace=False)
    assert opened.store.history("ann") == {"x1": 5, "x5": 2}
    assert len(opened.train().notes) == 2  # both settings came along
    opened.train(like_from=2)
    opened.unrate("ann", "Witness")
    opened.rate("ann", "Prometheus", 4)
    opened.forget("bob")

    assert "Moved to the embedded store, with their ratings: ann." in say(STOP)
    assert (opened.store.name, people_in(own), people_in(None)) == ("embedded", [], ["ann"])
    assert opened.store.history("ann") == {"1": 5, "3": 4}
    assert opened.store.state().like_from == 3  # the model there is still the one that answers
    assert "`like_from=2`" in opened.train().notes[0]


def test_a_running_server_follows(own, opened):
    fill(own, tiny())
    with serving(opened) as address, httpx.Client(base_url=f"{address}/api", trust_env=False) as api:

        def films():
            return {row["title"] for row in api.get("recommend?user=ann").raise_for_status().json()["rows"]}

        assert "Aliens" in films()
        say(START)
        say(["train"])
        assert "Aliens" in films()
        api.post("rate", json={"user": "ann", "movie": "Aliens", "stars": 4}).raise_for_status()
        assert "Aliens" not in films()
    assert people_in(None) == []


def test_a_rating_on_its_way_to_the_old_store_is_refused(own, opened):
    fill(own, tiny())
    for command in (START, STOP):
        old = opened.store
        load_id = old.state().load_id
        say(command)
        with pytest.raises(NotReadyError, match="changed its store"):
            old.edit("ann", load_id, list)


def test_a_name_that_is_a_users_id_there(own, opened):
    fill(own, renumbered(user="ann"))
    assert "now 'ann-person'" in say(START)
    assert opened.store.history("ann-person") == {"x1": 5, "x5": 2}
    assert opened.store.history("ann") == {"x2": 5}


class Killed(BaseException):
    pass


@pytest.mark.parametrize(
    ("command", "owner", "last_done"),
    [
        (START, Neo4jStore, "keep"),
        (START, moving, "choose"),
        (START, Neo4jStore, "take_in"),
        (START, EmbeddedStore, "hand_over"),
        (STOP, EmbeddedStore, "take_in"),
        (STOP, Neo4jStore, "hand_over"),
        (STOP, moving, "_move"),
    ],
)
def test_a_move_that_is_killed(own, opened, monkeypatch, command, owner, last_done):
    fill(own, renumbered())
    if command == STOP:
        say(START)
    step = getattr(owner, last_done)

    def dying(*arguments):
        step(*arguments)
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(owner, last_done, dying)
        run(*command)
    opened.unrate("ann", "Witness")
    opened.forget("bob")
    for again in (command, START, STOP):
        say(again)
        assert (opened.store.people(), stars(opened)) == (["ann"], {"Alien": 5})


class TestPeopleInBothStores:
    """As version 0.1.0 left them, which moved no one."""

    @pytest.fixture(autouse=True)
    def both(self, own, opened):
        load_id = opened.store.state().load_id
        opened.store.edit("ann", load_id, lambda old: [replace(entry, timestamp=1) for entry in old])
        fill(own, renumbered(), ("ann", "Alien", 1), ("ann", "Aliens", 3), ("cy", "Alien", 4))
        launcher.run(opened.home)

    def test_on_neo4j_they_are_joined_at_once(self, own, opened, caplog):
        choose(opened.home, own)
        assert stars(opened) == {"Alien": 1, "Aliens": 3, "Witness": 2}
        assert "Moved to Neo4j, with their ratings: ann, bob." in caplog.text

    def test_on_the_embedded_store_the_error_says_how_to_fetch_them(self, opened):
        with pytest.raises(NotFoundError, match="neo4j stop --embedded"):
            opened.recommend("cy")
        assert "ann, cy." in say(STOP)
        assert opened.store.history("ann") == {"1": 1, "4": 3, "5": 2}
        assert opened._home.left_behind() == []

    def test_a_film_that_is_removed_does_not_come_back_with_a_move(self, opened):
        opened.unrate("ann", "Alien")
        say(STOP)
        assert stars(opened) == {"Aliens": 3, "Witness": 2}

    @pytest.mark.parametrize("on_own_neo4j", [False, True])
    def test_forget_reaches_both(self, own, opened, on_own_neo4j):
        if on_own_neo4j:
            choose(opened.home, own)
        opened.forget("ann")
        assert sorted(people_in(own) + people_in(None)) == ["bob", "cy"]


def test_no_one_is_uploaded_to_a_server_that_the_environment_names(empty_neo4j, opened, monkeypatch):
    for name, value in environment(empty_neo4j).items():
        monkeypatch.setenv(name, value)
    with Recommender() as shared:
        put(shared.store, tiny(), replace=False)
        notes = " ".join(shared.train().notes)
        assert "`like_from=3`" in notes
        assert "embedded store has the ratings of ann, bob." in notes
        assert shared.store.people() == []
        with pytest.raises(NotFoundError, match=r"embedded store has the ratings of ann\. To copy"):
            shared.recommend("ann")
        assert shared.forget("ann")[0].entries == 2
    assert people_in(None) == ["bob"]


def test_a_store_that_was_named_is_the_only_one_touched(own, opened):
    with Recommender(opened.home, server="embedded") as named:
        say(START)
        with pytest.raises(NotFoundError):
            named.forget("ann")
        assert named.store.name == "embedded"
    assert people_in(own) == ["ann", "bob"]


def test_a_neo4j_that_cannot_start_keeps_its_people_and_the_home(own, opened, monkeypatch):
    def fail(home):
        raise UnavailableError("No Java.")

    say(START)
    monkeypatch.setattr(launcher, "run", fail)
    assert "No Java. Until it starts, the people in it stay there." in run(*STOP).stderr
    assert opened.store.people() == ["ann", "bob"]
    shutil.rmtree(opened.home / "neo4j")
    say(STOP)
    assert opened.store.name == "embedded"


def test_a_stopped_neo4j_is_started_to_fetch_its_people(neo4j_version, opened):
    try:
        moving.to_neo4j(opened.home, launcher.run(opened.home, heap="512m", ephemeral=True).server)
        say(["neo4j", "stop"])
        assert "Moved to the embedded store, with their ratings: ann, bob." in say(STOP)
        assert not launcher.is_running(opened.home)
    finally:
        launcher.stop(opened.home)
    assert stars(opened) == {"Alien": 5, "Witness": 2}
