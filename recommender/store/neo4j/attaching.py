"""Using a graph that the database already holds, and leaving it as it was.

Among its nodes Reelgraph writes only the walk's edges. All else goes beside it, under labels and types of
Reelgraph's own, so no statement that changes or deletes names one of the graph's.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd

from loader.core.dataset import Dataset
from loader.core.entry import Entry
from loader.core.errors import NotReadyError, ReelgraphError
from loader.core.messages import Command
from recommender.store.batch import Change
from recommender.store.mapping import Sections, completed
from recommender.store.neo4j import bulk, events, films, fit, indexes, model, people, rescue
from recommender.store.neo4j.connection import Connection, Transaction
from recommender.store.neo4j.job import Job
from recommender.store.neo4j.schema import OWN, Graphs, Schema, graphs
from recommender.store.protocol import Dropped, Save, State, new_id, refuse_namesakes

SOURCE = "attached graph"


def attach(
    connection: Connection, state: State, given: Sections, rematch: Callable[[Dataset], Change]
) -> list[str]:
    """Returns notes. Run again, it finishes what was cut short, and otherwise changes nothing."""
    notes: list[str] = []
    _require_room(state, given)
    attached = state.attached or json.dumps(fit.checked(connection, given, notes))
    parts = graphs(attached)
    has_properties = any(films.columns(connection, schema) for schema in parts.all)

    def claim(transaction: Transaction) -> None:
        """People who are there already move to the labels that stand beside the graph's."""
        transaction.shut_gates()
        _require_room(transaction.state, given)
        if not transaction.state.attached:
            records = people.records(transaction, OWN)
            theirs = events.users_among(transaction, parts.all[0], records)
            refuse_namesakes("The graph", pd.Index([id_ for id_ in theirs if not theirs[id_]]), list(records))
            transaction.run_own("people/leave")
            transaction.set_state(replace(transaction.state, state="loading", attached=attached))
            for name, entries in records.items():
                people.edit(transaction, name, partial(_replaced_by, entries), linked=False)

    def finish(transaction: Transaction) -> None:
        transaction.shut_gates()
        if (transaction.state.state, transaction.state.attached) == ("loading", attached):
            for name in people.names(transaction, parts.own):
                people.edit(transaction, name, rematch(films.read(transaction, parts, SOURCE)))
            scale = parts.all[0].sections["rating"]["scale"]
            more = {"has_properties": has_properties, "scale": scale, "attached": attached}
            transaction.set_state(transaction.state.after_load(new_id(), SOURCE, **more))

    indexes.create_state(connection)
    connection.write(claim)
    indexes.create(connection, parts)
    connection.write(finish)
    return notes


def detach(connection: Connection, save: Save) -> None:
    """The Reelgraph node goes last, so that one which was cut short can be run again."""

    def begin(transaction: Transaction) -> State:
        transaction.shut_gates()
        state = transaction.state
        if not state.attached and (
            state.state in ("ready", "training", "loading") or people.names(transaction, OWN)
        ):
            raise nothing_attached()
        return replace(state, state="detaching", train_id="")

    job = Job(connection, begin)
    own, attached = graphs(job.state.attached)
    if attached:
        job.save_once(lambda: save(_beside(connection, own)))
        job.delete_all(attached.statement("attach/delete_walk"))
        job.delete_all(own.statement("attach/delete_edges"))
        job.delete_all(own.statement("attach/delete_nodes"))
    model.delete_others(job)
    indexes.drop(connection)
    connection.prepare(OWN.statement("attach/delete_state"))


def nothing_attached() -> ReelgraphError:
    return NotReadyError("No graph is attached, so there is nothing to detach.")


def counts(connection: Connection, parts: Graphs, of_films: dict[str, int]) -> dict[str, int]:
    theirs, own = (connection.read(schema.statement("attach/counts"))[0].data() for schema in parts.all)
    ids = connection.read(parts.own.statement("attach/user_ids"))[0]["ids"]
    own["users"] -= len(events.users_among(connection, parts.all[0], ids))
    return of_films | {name: theirs[name] + own[name] for name in own}


def _replaced_by(new: list[Entry], old: list[Entry]) -> list[Entry]:
    return new


def _beside(connection: Connection, own: Schema) -> Dropped:
    found, records = rescue.with_properties(connection, own), people.records(connection, own)
    table = bulk.read_ratings(connection, own, found.movies["movie_id"].tolist(), timed=True)
    entered = table["user_id"].isin(records) & table["rating"].notna()
    return Dropped(table[~entered], films.added(found), people=records)


def _require_room(state: State, given: Sections) -> None:
    if state.state == "detaching":
        state.require_loaded()
    if state.attached:
        if {**json.loads(state.attached), "walk": None} != {**completed(given), "walk": None}:
            raise ReelgraphError(
                "The graph is attached with another schema.", cure=["Run ", Command("detach"), " first."]
            )
    elif state.state != "empty":
        raise ReelgraphError(
            f"This database holds {state.source or 'data'} from a load, which is in use already."
        )
