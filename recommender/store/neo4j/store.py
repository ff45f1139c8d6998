"""The Store protocol on Neo4j, and the walk and the rule as traversals."""

from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import replace as changed
from functools import partial
from typing import Any, TypeVar

from loader.core.dataset import Dataset
from loader.core.entry import Entry
from loader.core.errors import NotReadyError, ReelgraphError
from loader.core.messages import Command
from loader.core.properties import Properties
from recommender.models.ratings import SEEN, UNSURE
from recommender.store.batch import Batch, Change, Tally
from recommender.store.mapping import Sections
from recommender.store.neo4j import (
    attaching,
    bulk,
    cuts,
    edges,
    events,
    films,
    indexes,
    model,
    people,
    rescue,
    swap,
)
from recommender.store.neo4j.connection import FEW_ROWS, Connection, Gate, Transaction, from_properties
from recommender.store.neo4j.job import Job
from recommender.store.neo4j.schema import OWN, Graphs, graphs
from recommender.store.neo4j.statements import statement
from recommender.store.protocol import (
    Cut,
    Favourites,
    Held,
    History,
    LoadedUserError,
    Moment,
    Records,
    Save,
    State,
    TrainSettings,
    Traversal,
    Weights,
    history_of,
    name_taken,
    new_id,
    refuse_namesakes,
    store_changed,
)
from recommender.store.server import Server

T = TypeVar("T")


class Neo4jStore:
    name = "neo4j"
    batch_rows = 50_000

    def __init__(self, server: Server, in_use: Callable[[], bool] = lambda: True) -> None:
        self._in_use = in_use
        self._server, self._connection = server, Connection(server)
        self._graphs = Graphs(OWN)  # as the state last had them, which spares a list from asking again
        self._film_counts: dict[State, dict[str, int]] = {}
        self.traversal: Traversal | None = self

    def state(self) -> State:
        while swap.under_way(properties := self._properties()):
            swap.finish(self._connection)
        return self._noted(properties)

    def settings(self) -> TrainSettings | None:
        properties = self._properties()
        return TrainSettings.of(properties.get("settings"), from_properties(State, properties))

    def keep(self, settings: TrainSettings) -> None:
        self._prepare()
        self._connection.write(
            lambda tx: tx.set_state(tx.state.expecting(settings), settings=settings.to_json())
        )

    def counts(self) -> dict[str, int]:
        if not (state := self.state().require_loaded()).attached:
            return self._connection.read(statement("state/counts"))[0].data()
        if state not in (known := self._film_counts):
            known = self._film_counts = {state: self.films().counts()}
        return attaching.counts(self._connection, graphs(state.attached), known[state])

    def load(self, dataset: Dataset, rematch: Change, save: Save, *, replace: bool) -> None:
        """The data is staged beside the old, swapped in once it is whole, and then the old is deleted."""
        self.state().require_room(replace)  # this also finishes a swap that was cut short
        self._refuse_foreign()
        self._prepare()

        def begin(transaction: Transaction) -> State:
            state = transaction.state
            if swap.under_way(transaction.properties):
                raise NotReadyError("Another load is ending. Run this again.")
            state.require_room(replace)
            refuse_namesakes(dataset.name, dataset.user_ids, people.names(transaction, OWN))
            return state if state.loaded else changed(state, state="loading")

        def swap_in(transaction: Transaction) -> None:
            transaction.shut_gates()
            # Again, as people go on rating meanwhile.
            refuse_namesakes(dataset.name, dataset.user_ids, people.names(transaction, OWN))
            swap.begin(transaction, transaction.state.holding(new_id(), dataset), rematch)

        def delete_leftovers() -> None:
            if self._connection.read(statement("load/retired"))[0]["nodes"]:
                job.save_once(lambda: save(rescue.from_retired(self._connection)))
            bulk.delete_leftovers(job)

        def tidy() -> None:
            with suppress(ReelgraphError):  # the next load deletes what this one cannot
                self.state()  # staged nodes are no leftovers once their swap has begun
                delete_leftovers()
                model.delete_others(job)

        job = Job(self._connection, begin)
        delete_leftovers()
        try:
            bulk.stage_dataset(job, dataset)
            self._refuse_foreign()  # again, as staging can take minutes
            job.step(swap_in)
            swap.finish(self._connection)
        except ReelgraphError:
            tidy()
            raise
        tidy()

    def attach(self, schema: Sections, rematch: Callable[[Dataset], Change]) -> list[str]:
        return attaching.attach(self._connection, self.state(), schema, rematch)

    def detach(self, save: Save) -> None:
        if self._properties():
            attaching.detach(self._connection, save)
        elif not indexes.drop_state(self._connection):  # all that an `attach` writes before the node
            raise attaching.nothing_attached()

    def read(self, *, timed: bool = False) -> Dataset:
        return self._of_one_load(partial(bulk.read_dataset, timed=timed))

    def cut(self) -> AbstractContextManager[Cut]:
        return cuts.taken(self._connection, self._server)

    def films(self) -> Dataset:
        return self._of_one_load(films.read)

    def audiences(self) -> dict[str, int]:
        schema = self._graphs.all[0]
        return dict(self._connection.read(schema.statement("read/audiences"))[0]["audiences"])

    def add(self, batch: Batch, load_id: str) -> Tally:
        def work(transaction: Transaction) -> Tally:
            if transaction.state.after_adding(batch) != transaction.state:
                transaction.lock_state()
                transaction.set_state(transaction.state.after_adding(batch))
            tally = Tally(properties=films.write(transaction, batch))
            if batch.events:
                _add_events(transaction, batch, tally)
            return tally

        rows = len(batch.events) + len(batch.properties) + FEW_ROWS * (batch.films is not None)
        return self._write(work, load_id, min(batch.users or batch.properties, default=""), rows)

    def properties(self, movies: Collection[str]) -> Properties:
        return films.current_properties(self._connection, self._graphs, movies)

    def columns(self) -> dict[str, Any]:
        found = [films.columns(self._connection, schema) for schema in reversed(self._graphs.all)]
        return {name: value for each in found for name, value in each.items()}

    def column(self, name: str) -> list[tuple[Any, list[str]]]:
        own, attached = self._graphs
        values = films.column(self._connection, own, name)
        if not attached:
            return values
        theirs = films.properties(self._connection, attached, [movie for _, own in values for movie in own])
        values = [(value, [movie for movie in own if movie not in theirs]) for value, own in values]
        return films.column(self._connection, attached, name) + values

    def write_weights(self, weights: Weights) -> None:
        def begin(transaction: Transaction) -> State:
            transaction.state.require_load(weights.load_id)
            return changed(transaction.state, state="training")

        def publish(transaction: Transaction) -> None:
            state = transaction.state.after_training(weights)
            state = changed(state, has_properties=state.has_properties or has_properties)
            favourites = int(weights.training.setting("rule.favourites"))  # for rule/likeability.cypher
            transaction.set_state(state, settings=weights.settings.to_json(), favourites=favourites, cut=None)

        def refresh(name: str, transaction: Transaction) -> None:
            if events.users_among(transaction, OWN, [name]).get(name):
                people.refresh_affine(transaction, name)

        job = Job(self._connection, begin)
        job.step(lambda transaction: transaction.run(statement("schema/names")))
        model.write(job, weights)
        if attached := graphs(job.state.attached).attached:
            edges.write_walk(job, weights, attached)
        else:
            edges.write(job, weights, set(self.people()))
        has_properties = bool(self.columns())  # someone may have written the first in Cypher
        had_cut = "cut" in self._properties()  # this training's, or one that was killed
        job.step(publish)
        with suppress(ReelgraphError):  # the next job does what this one cannot
            if had_cut and not attached:
                cuts.delete_copies(self._connection)
            for name in () if attached else self.people():
                self._connection.write(partial(refresh, name), Gate(OWN, name))
            model.delete_others(job)

    def model(self, train_id: str) -> bytes:
        return model.read(self._connection, train_id)

    def history(self, user: str, load_id: str | None = None) -> History | None:
        state, history = self.state_and_history(user)
        state.require_load(load_id)
        return history

    def state_and_history(self, user: str) -> tuple[State, History | None]:
        parts = self._graphs
        records = self._connection.read(parts.own.statement("read/history"), userId=user)
        properties, known, found, seen, likely = records[0] if records else ({}, False, (), (), ())
        if swap.under_way(properties):
            swap.finish(self._connection)
            return self.state_and_history(user)
        state = self._noted(properties).require_loaded()
        if self._graphs != parts:
            return self.state_and_history(user)
        stars = {rating: events.in_stars(rating, OWN) or 0 for rating in {rating for _, rating in found}}
        rows = [(movie, stars[rating]) for movie, rating in found]
        rated = [movie for movie, stars in rows if stars]
        if parts.attached or len(set(rated)) < len(rated):  # it takes their times to settle these
            settled = events.read(self._connection, parts.all if known else parts.all[:1], user)
            rows = [(movie, event.rating or 0) for (_, movie), own in settled.items() for event in own]
        if parts.attached and not (known or rows):
            known = events.users_among(self._connection, parts.attached, [user])
        if not (known or rows):
            return state, None
        return state, dict.fromkeys(likely, UNSURE) | dict.fromkeys(seen, SEEN) | history_of(rows)

    def moments(self, user: str) -> list[Moment]:
        return [
            each for schema in self._graphs.all for each in events.moments(self._connection, schema, user)
        ]

    def held(self, user: str, movies: Collection[str] | None = None) -> Held | None:
        parts = self._graphs
        found = [events.users_among(self._connection, schema, [user]) for schema in parts.all]
        if not any(found):
            return None
        is_person = found[-1].get(user, False)
        wanted = user if movies is None else [(user, movie) for movie in movies]
        if is_person:
            held = events.of_person(self._connection, parts, wanted)
        else:
            held = events.read(self._connection, parts.all, wanted)
        return Held(is_person, {pair: own for pair, own in held.items() if own})

    def people(self) -> list[str]:
        return people.names(self._connection, self._current().own)

    def entries(self, user: str) -> list[Entry] | None:
        return people.entries(self._connection, self._current().own, user)

    def edit(self, user: str, load_id: str, change: Change, movies: list[str] | None = None) -> list[Entry]:
        def work(transaction: Transaction) -> list[Entry]:
            own, attached = transaction.graphs
            is_theirs = attached and events.users_among(transaction, attached, [user])
            if is_theirs and not events.users_among(transaction, own, [user]).get(user):
                raise LoadedUserError(user)
            return people.edit(transaction, user, change, movies)

        return self._write(work, load_id, user, FEW_ROWS + 1 if movies is None else len(movies))

    def enlist(self, person: str, load_id: str) -> None:
        self._write(
            lambda transaction: transaction.run_own("people/enlist", userId=person), load_id, person, 1
        )

    def rename(self, person: str, name: str, load_id: str) -> None:
        def work(transaction: Transaction) -> None:
            if any(events.users_among(transaction, schema, [name]) for schema in transaction.graphs.all):
                raise name_taken(name)
            transaction.run_own("people/rename", userId=person, name=name)

        self._write(work, load_id, person, 1)

    def forget(self, user: str) -> int | None:
        def work(transaction: Transaction) -> int | None:
            found = transaction.run_own("people/forget", userId=user, anyone=transaction.state.loaded).value()
            return sum(found) if found else None

        if not self.state().store_id:  # without the Reelgraph node, there is no one
            return None
        return self._connection.write(work, Gate(self._graphs.own, user))

    def hand_over(self, take: Callable[[Records], None]) -> None:
        def work(transaction: Transaction) -> None:
            transaction.shut_gates()
            take(people.records(transaction, transaction.graphs.own))
            transaction.run_own("people/leave")

        if self._properties():
            self._connection.write(work)

    def take_in(self, changes: Mapping[str, Change], load_id: str) -> None:
        def work(transaction: Transaction) -> None:
            transaction.state.require_same_data(load_id)
            for name, change in changes.items():
                people.edit(transaction, name, change, linked=transaction.state.loaded)

        self._prepare()
        self._connection.write(work)

    def walk(self, shares: Mapping[str, float]) -> dict[str, float]:
        ids, scores = self._connection.read(self._graphs.all[0].statement("walk/scores"), shares=shares)[0]
        return dict(zip(ids, scores, strict=True))

    def affinity(
        self, *, director: str | None = None, actor: str | None = None, genre: str | None = None
    ) -> float:
        """One pair's affinity, from the AFFINE edges as they are now."""
        records = self._connection.read(
            statement("rule/affinity"), directorId=director, actorId=actor, genre=genre
        )
        return float(records[0]["affinity"])

    def suggest(self, favourites: Favourites) -> dict[str, float]:
        return dict(self._connection.read(statement("rule/suggest"), **favourites)[0]["scores"])

    def close(self) -> None:
        self._connection.close()

    def _properties(self) -> dict[str, Any]:
        """Those of the Reelgraph node, if there is one yet."""
        records = self._connection.read(statement("state/read"))
        return dict(records[0]["state"]) if records else {}

    def _noted(self, properties: Mapping[str, Any]) -> State:
        state = from_properties(State, properties)
        self._graphs = graphs(state.attached)
        return state

    def _current(self) -> Graphs:
        return graphs(self._noted(self._properties()).attached)

    def _prepare(self) -> None:
        indexes.create(self._connection, self._current())
        indexes.create_state(self._connection)

    def _of_one_load(self, read: Callable[[Connection, Graphs, str], Dataset]) -> Dataset:
        state = self.state().require_loaded()
        dataset = read(self._connection, graphs(state.attached), state.source)
        self.state().require_load(state.load_id)
        return dataset

    def _write(self, work: Callable[[Transaction], T], load_id: str, user: str, rows: int) -> T:
        def checked(transaction: Transaction) -> T:
            if not self._in_use():
                raise store_changed()
            transaction.state.require_load(load_id)
            return work(transaction)

        return self._connection.write(checked, Gate(self._graphs.own, user, rows))

    def _refuse_foreign(self) -> None:
        nodes, relationships = self._connection.read(statement("load/foreign"))[0]
        if nodes:
            raise ReelgraphError(
                f"The database at {self._connection.address} holds {nodes:,} User or Movie nodes that "
                "Reelgraph didn't write.",
                cure=["Use a database of its own, or that graph with ", Command("attach"), "."],
            )
        if relationships:
            raise ReelgraphError(
                f"{relationships:,} relationships tie the loaded data to nodes that Reelgraph didn't write, "
                "and loading would cut them. Remove them first, or use another database."
            )


def _add_events(transaction: Transaction, batch: Batch, tally: Tally) -> None:
    new, persons = transaction.run_own("events/lock_users", users=batch.users).single(strict=True)
    transaction.copy_for_cut(batch.users)
    attached = transaction.graphs.attached
    tally["users"] = len(new) - (len(events.users_among(transaction, attached, new)) if attached else 0)
    writer, persons = events.Writer(transaction, batch.events), set(persons)
    changes, edits = batch.outcome(writer.old, persons, tally)
    writer.write(changes, persons)
    for name, edit in edits.items():
        people.edit(transaction, name, *edit)
    for name in persons - edits.keys() if transaction.state.train_id else ():
        people.refresh_affine(transaction, name)
