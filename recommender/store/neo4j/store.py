"""The Store protocol on Neo4j, and the rule as a traversal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace as changed

from loader.dataset import Dataset
from loader.entry import Entry
from loader.errors import NotReadyError, ReelgraphError
from recommender.models.graph import KINDS
from recommender.models.ratings import UNSURE
from recommender.store.neo4j import bulk, people
from recommender.store.neo4j.connection import Connection, Transaction, from_properties, to_properties
from recommender.store.neo4j.job import Job
from recommender.store.protocol import (
    Change,
    Favourites,
    History,
    State,
    Traversal,
    Weights,
    new_id,
    refuse_namesakes,
)
from recommender.store.server import Server


class Neo4jStore:
    name = "neo4j"

    def __init__(self, server: Server) -> None:
        self._connection = Connection(server)
        self.traversal: Traversal | None = self

    def state(self) -> State:
        records = self._connection.read("state/read")
        return from_properties(State, records[0]["state"]) if records else State()

    def counts(self) -> dict[str, int]:
        self.state().require_loaded()
        return self._connection.read("state/counts")[0].data()

    def load(self, dataset: Dataset, rematch: Change = list, *, replace: bool) -> None:
        self._refuse_foreign()
        for name in ("state", "user", "movie", "actor", "director", "people"):
            self._connection.prepare(f"schema/{name}")
        self._connection.prepare("state/create", state=to_properties(State(store_id=new_id())))

        def begin(transaction: Transaction) -> State:
            transaction.state.require_room(replace)
            refuse_namesakes(dataset, people.names(transaction))
            return State("loading", transaction.state.store_id, new_id(), source=dataset.name)

        job = Job(self._connection, begin)
        bulk.delete_dataset(job)
        bulk.write_dataset(job, dataset)
        job.finish(changed(job.state, state="ready"), lambda tx, person: people.edit(tx, person, rematch))

    def read(self) -> Dataset:
        state = self.state().require_loaded()
        dataset = bulk.read_dataset(self._connection, state.source)
        self.state().require_load(state.load_id)
        return dataset

    def write_weights(self, weights: Weights) -> None:
        def begin(transaction: Transaction) -> State:
            transaction.state.require_load(weights.load_id)
            return changed(transaction.state, state="training")

        job = Job(self._connection, begin)
        bulk.write_weights(job, weights, set(self._connection.read("read/loaded_users")[0]["ids"]))
        like_from = weights.training.like_from
        job.finish(
            changed(job.state, state="ready", train_id=weights.train_id, like_from=like_from),
            people.refresh_affine,
        )

    def history(self, user: str, load_id: str | None = None) -> History | None:
        records = self._connection.read("read/history", userId=user)
        state, known, history, likely = records[0] if records else ({}, False, (), ())
        from_properties(State, state).require_load(load_id)
        return dict.fromkeys(likely, UNSURE) | dict(history) if known else None

    def version(self, users: Sequence[str]) -> int | None:
        return None  # anyone can change the graph, so only reading it all would tell

    def people(self) -> list[str]:
        return sorted(self._connection.read("people/names")[0]["names"])

    def entries(self, user: str) -> list[Entry] | None:
        records = self._connection.read("people/entries", userId=user)
        return list(people.entries_in(records[0])) if records and records[0]["person"] else None

    def edit(self, user: str, load_id: str, change: Change) -> list[Entry]:
        def work(transaction: Transaction) -> list[Entry]:
            transaction.state.require_load(load_id)
            return people.edit(transaction, user, change)

        return self._connection.write(work)

    def forget(self, user: str) -> int | None:
        if self.entries(user) is None:
            return None
        return sum(self._connection.write(lambda tx: tx.run("people/forget", userId=user).value()))

    def likeability(self, user: str) -> Favourites:
        return self._favourites("rule/likeability", user)

    def affinity(
        self, *, director: str | None = None, actor: str | None = None, genre: str | None = None
    ) -> float:
        """One pair's affinity, from the AFFINE edges as they are now."""
        records = self._connection.read("rule/affinity", directorId=director, actorId=actor, genre=genre)
        return float(records[0]["affinity"])

    def suggest(self, start: str | Favourites, train_id: str) -> dict[str, float]:
        favourites = self._favourites("rule/affine", start) if isinstance(start, str) else start
        scores = dict(self._connection.read("rule/suggest", **favourites)[0]["scores"])
        # Asked last, so that a training that began meanwhile is seen too.
        if self.state().require_weights().train_id != train_id:
            raise NotReadyError("The data was trained again while this command ran. Run it again.")
        return scores

    def close(self) -> None:
        self._connection.close()

    def _favourites(self, statement: str, user: str) -> Favourites:
        favourites: Favourites = {kind: {} for kind in KINDS}
        for kind, entity, likeability in self._connection.read(statement, userId=user):
            favourites[kind][entity] = likeability
        return favourites

    def _refuse_foreign(self) -> None:
        nodes, relationships = self._connection.read("load/foreign")[0]
        if nodes:
            raise ReelgraphError(
                f"The database at {self._connection.address} holds {nodes:,} User or Movie nodes that "
                "Reelgraph didn't write. Use a database of its own."
            )
        if relationships:
            raise ReelgraphError(
                f"{relationships:,} relationships tie the loaded data to nodes that Reelgraph didn't write, "
                "and loading would cut them. Remove them first, or use another database."
            )
