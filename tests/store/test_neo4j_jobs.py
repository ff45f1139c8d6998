"""What answers on Neo4j during a load or a training, and after one that failed or was cut short."""

from dataclasses import replace
from importlib.resources import files

import pytest

from cypher import statement
from loader.core.dataset import Dataset
from recommender import NotReadyError, ReelgraphError
from recommender.store.neo4j import swap
from recommender.store.neo4j.job import Job
from tests.fixtures import put, query, tiny


def load(recommender, replace=False):
    put(recommender.store, tiny(), replace=replace)


def cut_short(monkeypatch, action, steps):
    step = Job.step

    def dying(job, work):
        if job._steps == steps:
            raise KeyboardInterrupt
        step(job, work)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Job, "step", dying)
        action()


def answers(recommender, server):
    """All that can be asked of the tiny data: by Reelgraph, and in Browser."""
    parameters = {"userId": "me", "otherUserId": "a", "title": "Alien", "otherTitle": "Witness", "theme": "a"}
    parameters["titles"] = ["Alien"]
    saved = [
        file.name.removesuffix(".cypher") for file in files("cypher").joinpath("browser").glob("*.cypher")
    ]
    return {
        "status": recommender.status(),
        "lists": [
            recommender.recommend(user, model=model) for user in ("a", "me") for model in ("blend", "rule")
        ],
        "taste": recommender.taste("me"),
        "counts": recommender.store.read().counts(),
    } | {
        name: query(server, statement(f"browser/{name}"), name="Ridley Scott", **parameters) for name in saved
    }


def unread_nodes(server):
    return query(
        server,
        "MATCH (n:!(User|Movie|Actor|Director|Genre|Entry|Reelgraph|ReelgraphGate|ModelPart)) RETURN n",
    )


def before_each_step(monkeypatch, action):
    step = Job.step

    def watched(job, work):
        action(work.__name__)
        step(job, work)

    monkeypatch.setattr(Job, "step", watched)


@pytest.fixture
def in_use(on_neo4j):
    load(on_neo4j)
    on_neo4j.rate("me", "Alien", 5)
    on_neo4j.train()
    return on_neo4j


def test_every_answer_is_the_old_one_until_the_swap_and_the_new_one_after(in_use, neo4j_server, monkeypatch):
    overview = statement("browser/overview").replace("\n}\n", "\n} WITH * WHERE kind <> 'ModelPart'\n")
    before, steps, after = answers(in_use, neo4j_server), [], []

    def check(step):
        if "swap_in" in steps:
            after.append((in_use.store.counts(), query(neo4j_server, overview)))
        elif step == "swap_in":
            assert answers(in_use, neo4j_server) == before
        steps.append(step)

    before_each_step(monkeypatch, check)
    load(in_use, replace=True)
    assert after == [(in_use.store.counts(), query(neo4j_server, overview))] * len(after) != []
    assert in_use.store.history("me") == {"1": 5}
    assert not unread_nodes(neo4j_server)


@pytest.mark.parametrize(("steps", "swapped"), [(3, False), (10, False), (11, True), (12, True)])
def test_the_next_load_clears_what_one_that_was_cut_short_left(
    in_use, neo4j_server, monkeypatch, steps, swapped
):
    before = in_use.status()
    cut_short(monkeypatch, lambda: load(in_use, replace=True), steps)
    assert unread_nodes(neo4j_server)
    assert list(in_use.status()) == [replace(before[0], trained=not swapped)]
    load(in_use, replace=True)
    assert not unread_nodes(neo4j_server)
    assert list(in_use.status()) == [replace(before[0], trained=False)]


@pytest.mark.parametrize(("transactions", "next_is_a_load"), [(1, False), (2, True), (3, False), (4, False)])
def test_the_next_command_finishes_a_swap_that_was_cut_short(
    in_use, neo4j_server, monkeypatch, transactions, next_is_a_load
):
    monkeypatch.setattr(swap, "NODES_PER_TRANSACTION", 7)  # of 17 to retire and 17 to promote
    before, advance, done = answers(in_use, neo4j_server), swap._advance, []

    def dying(*arguments):
        if len(done) == transactions:
            raise KeyboardInterrupt
        done.append(advance(*arguments))
        return done[-1]

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(swap, "_advance", dying)
        load(in_use, replace=True)
    if next_is_a_load:
        load(in_use, replace=True)
        assert not unread_nodes(neo4j_server)
    in_use.train()
    assert answers(in_use, neo4j_server) == before


def test_a_first_load_that_was_cut_short_can_be_run_again(on_neo4j, monkeypatch):
    cut_short(monkeypatch, lambda: load(on_neo4j), 8)
    with pytest.raises(NotReadyError, match="cut short"):
        on_neo4j.train()
    load(on_neo4j)
    assert on_neo4j.store.counts() == tiny().counts()


def test_half_written_data_under_the_usual_labels_is_replaced(in_use, neo4j_server):
    """That is what version 0.1.0 left when a load was cut short."""
    query(neo4j_server, "MATCH (m:Movie {movieId: '1'}) DETACH DELETE m")
    query(neo4j_server, "MATCH (r:Reelgraph) SET r.state = 'loading', r.trainId = '' REMOVE r.settings")
    load(in_use)
    assert in_use.store.counts() == tiny().counts() | {"users": 4, "ratings": 7}
    assert in_use.store.history("me") == {"1": 5}


def test_a_load_that_fails_changes_nothing(in_use, neo4j_server):
    before, data = answers(in_use, neo4j_server), tiny()
    too_long = Dataset.of("long", data.movies, data.ratings[:1].assign(user_id="u" * 10_000))
    with pytest.raises(ReelgraphError, match="too large"):
        put(in_use.store, too_long, replace=True)
    assert answers(in_use, neo4j_server) == before
    assert not unread_nodes(neo4j_server)


def test_what_people_rate_during_a_load_is_kept(in_use, monkeypatch):
    before_each_step(monkeypatch, lambda step: step == "swap_in" and in_use.rate("you", "Witness", 2))
    load(in_use, replace=True)
    assert in_use.store.history("you") == {"5": 2}


def test_a_person_who_takes_a_new_users_id_during_a_load_stops_it(in_use, monkeypatch):
    before_each_step(monkeypatch, lambda step: step == "swap_in" and in_use.rate("you", "Witness", 2))
    data = tiny()
    with pytest.raises(ReelgraphError, match="id is 'you'"):
        put(
            in_use.store, Dataset.of("new", data.movies, data.ratings[:1].assign(user_id="you")), replace=True
        )
    assert in_use.recommend("you")


def test_of_two_loads_at_once_the_later_is_whole(in_use, neo4j_server, monkeypatch):
    data = tiny()
    waiting = [Dataset.of("later", data.movies, data.ratings[:2])]
    before_each_step(
        monkeypatch,
        lambda step: step == "swap_in" and waiting and put(in_use.store, waiting.pop(), replace=True),
    )
    with pytest.raises(NotReadyError, match="took over"):
        load(in_use, replace=True)
    assert (in_use.status()[0].source, in_use.status()[0].ratings) == ("later", 3)
    assert not unread_nodes(neo4j_server)


@pytest.mark.parametrize("steps", [1, 5, 10])
def test_half_written_weights_are_never_traversed(on_neo4j, neo4j_server, monkeypatch, steps):
    load(on_neo4j)
    on_neo4j.train()
    before = on_neo4j.recommend("a", model="rule")
    cut_short(monkeypatch, on_neo4j.train, steps)
    query(neo4j_server, "MATCH ()-[edge:AFFINITY]->() SET edge.weight = 1")
    assert on_neo4j.recommend("a", model="rule") == before
    assert on_neo4j.status()[0].trained
    on_neo4j.train()
    assert on_neo4j.recommend("a", model="rule") == before
