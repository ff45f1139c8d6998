"""Putting staged data in the old data's place, by changing the labels of both.

A changed label costs a transaction about 2 kB of heap, so a large graph takes several. Once the first has
committed there is no way back, and the rest need nothing from the load: whoever finds a swap under way helps
to finish it. The Reelgraph node's `swap` property says what is left to do.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from recommender.store.batch import Change
from recommender.store.neo4j import people
from recommender.store.neo4j.connection import Connection, Transaction, UnconfirmedError
from recommender.store.neo4j.job import PATIENCE
from recommender.store.neo4j.schema import OWN
from recommender.store.neo4j.statements import statement
from recommender.store.protocol import State

NODES_PER_TRANSACTION = 50_000


def begin(transaction: Transaction, state: State, rematch: Change) -> None:
    """Commit to the staged data, whose state this is. The gates are shut. A small graph swaps at once."""
    transaction.set_state(replace(state, state="loading"), saved=False)
    for name in people.names(transaction, OWN):
        people.edit(transaction, name, rematch, linked=False)
    transaction.run(statement("people/cut_affine"))
    transaction.run(statement("state/update"), state={"swap": _advance(transaction, "retire")})


def under_way(properties: Mapping[str, Any]) -> bool:
    return properties.get("state") == "loading" and "swap" in properties


def finish(connection: Connection) -> None:
    def work(transaction: Transaction) -> bool:
        if not under_way(transaction.properties):
            return True
        transaction.run(
            statement("state/update"), state={"swap": _advance(transaction, transaction.properties["swap"])}
        )
        return False

    while True:
        with suppress(UnconfirmedError):
            if connection.write(work, patience=PATIENCE):
                return


def _advance(transaction: Transaction, stage: str) -> str | None:
    """Do one transaction's share, and return the stage that comes next, if any."""
    room = NODES_PER_TRANSACTION
    for now in ("retire", "promote") if stage == "retire" else ("promote",):
        room -= transaction.run(statement(f"load/{now}"), limit=room).single(strict=True)["nodes"]
        if not room:
            return now
    for name in people.names(transaction, OWN):
        people.edit(transaction, name, list)  # which gives them edges to the new films
    transaction.run(statement("state/update"), state={"state": "ready"})
    return None
