"""A load or a training: many transactions, each of which must happen exactly once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np
from neo4j import SummaryCounters
from tqdm import tqdm

from loader.core.errors import NotReadyError, ReelgraphError
from loader.core.packed import Array, Ragged, runs, starts_of
from loader.core.schema import Node
from loader.tables.values import as_list
from recommender.store.neo4j.connection import Connection, Transaction, UnconfirmedError
from recommender.store.neo4j.schema import OWN, Schema
from recommender.store.neo4j.statements import create_edges, create_nodes, replace_edges, statement
from recommender.store.protocol import State, new_id

BATCH = 20_000  # relationships or nodes to a transaction
PATIENCE = 30  # seconds to ride out a restart or a change of leader


class Ends(NamedTuple):
    """One end of many relationships, as positions in a list of node ids."""

    node: Node
    ids: Sequence[str]
    positions: Array


class Job:
    """The Reelgraph node names the running job and counts its steps.

    So a step that is retried after its commit went through is not repeated, and a job that a later one
    took over from, on any machine, stops.
    """

    def __init__(self, connection: Connection, begin: Callable[[Transaction], State]) -> None:
        self._connection = connection
        self._id = new_id()
        self._steps = 0

        def claim(transaction: Transaction) -> State:
            state = begin(transaction)
            transaction.set_state(state, job=self._id, step=0)
            return state

        self.state = connection.write(claim)

    def step(self, work: Callable[[Transaction], object]) -> None:
        self._steps += 1

        def once(transaction: Transaction) -> None:
            if transaction.properties.get("job") != self._id:
                raise NotReadyError("Another load or train took over this database, so this one stopped.")
            if transaction.properties["step"] < self._steps:
                work(transaction)
                transaction.run(statement("state/update"), state={"step": self._steps})

        while True:
            with suppress(UnconfirmedError):
                return self._connection.write(once, patience=PATIENCE)

    def save_once(self, save: Callable[[], None]) -> None:
        """Save what is about to be deleted, unless a job that was cut short did so, and began deleting."""
        if not self._connection.read(statement("state/read"))[0]["state"].get("saved"):
            save()
            self.step(lambda transaction: transaction.set_state(transaction.state, saved=True))

    def write_rows(self, what: str, text: str, *columns: Sequence[Any], batch: int = BATCH) -> None:
        """Run a statement over `$rows` that each hold one item of every column."""
        for first in _progress(what, range(0, len(columns[0]), batch)):
            self._write(text, 0, rows=list(zip(*(c[first : first + batch] for c in columns), strict=True)))

    def write_nodes(self, node: Node, properties: Mapping[str, Sequence[Any]]) -> None:
        self.write_rows(node.label, create_nodes(node, properties), *properties.values())

    def write_edges(
        self, relationship: str, start: Ends, end: Ends, properties: Mapping[str, Any], by_start: bool = False
    ) -> None:
        """Create an edge from each start to its end. A property is a NumPy or pandas array.

        The edges are grouped by one of their ends, the *owner*, as lists cost the driver a quarter of what
        maps do. The other ends are positions in `$targets`, so the server looks each up once a batch.
        """
        text = create_edges(relationship, start.node, end.node, properties, by_start)
        owners, targets = (start, end) if by_start else (end, start)
        order = np.argsort(owners.positions, kind="stable")
        for first in _progress(relationship, range(0, len(order), BATCH)):
            edges = order[first : first + BATCH]
            batch = owners.positions[edges]
            used, local = np.unique(targets.positions[edges], return_inverse=True)
            lists = [local.tolist(), *(as_list(column[edges]) for column in properties.values())]
            starts = [0, *(np.flatnonzero(np.diff(batch)) + 1).tolist(), len(batch)]
            rows = [[owners.ids[batch[a]], *(values[a:b] for values in lists)] for a, b in pairwise(starts)]
            self._write(text, len(batch), rows=rows, targets=[targets.ids[at] for at in used.tolist()])

    def replace_edges(
        self, relationship: str, start: Ends, end: Ends, name: str, values: Array, schema: Schema = OWN
    ) -> None:
        """Make these the only such edges from each of `start.ids`, with `values` in the property `name`."""
        text = replace_edges(relationship, start.node, end.node, name, schema)
        order = np.argsort(start.positions, kind="stable")
        edges = Ragged(order, starts_of(np.bincount(start.positions, minlength=len(start.ids))))
        for first, last in _progress(relationship, runs(edges.lengths + 1, BATCH)):
            at = edges.values[edges.starts[first] : edges.starts[last]]
            targets = [end.ids[target] for target in end.positions[at].tolist()]
            pairs = zip(targets, values[at].tolist(), strict=True)
            rows = [
                [start.ids[node], dict(islice(pairs, size))]
                for node, size in enumerate(np.diff(edges.starts[first : last + 1]).tolist(), first)
            ]
            places = {target: place for place, target in enumerate(dict.fromkeys(targets))}
            self._write(text, None, rows=rows, targets=list(places), places=places)

    def delete_edges(self, text: str, owners: str) -> None:
        """Run a statement over `$rows` of the ids that `owners` lists, about a batch of edges at a time."""
        ids, degrees = self._connection.read(owners)[0]
        for first, last in _progress("Deleting", runs(np.array(degrees), BATCH)):
            self._write(text, 0, rows=ids[first:last])

    def delete_all(self, text: str, batch: int = BATCH) -> None:
        """Repeat a statement that deletes up to `$limit` things, until it finds none."""
        counters: list[SummaryCounters] = []
        while not counters or counters[-1].contains_updates:
            self.step(lambda tx: counters.append(tx.run(text, limit=batch).consume().counters))

    def _write(self, text: str, edges: int | None, **parameters: Any) -> None:
        """`edges` is how many it must create, if that is known."""

        def work(transaction: Transaction) -> None:
            created = transaction.run(text, **parameters).consume().counters.relationships_created
            if edges not in (None, created):  # a MATCH that misses drops its row silently
                raise ReelgraphError("The graph was changed while it was being written. Run this again.")

        self.step(work)


def _progress(what: str, steps: Sequence[Any]) -> Iterator[Any]:
    return iter(tqdm(steps, what, leave=False, disable=None, delay=1, unit="batch"))
