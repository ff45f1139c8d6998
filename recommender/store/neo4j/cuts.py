"""The graph as it is at one moment, for workers that read it while events go on arriving.

Neo4j has no snapshots. So while a cut is open, the first write for a user copies their events onto their
node, and a worker takes that copy in place of their edges. An attached graph is not Reelgraph's to write to,
so there each user is as they are when they are read.
"""

import re
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from math import isnan

import pandas as pd

from loader.core.errors import NotReadyError, ReelgraphError
from loader.core.events import Event, in_seconds
from loader.join.adding import with_events
from recommender.store.neo4j import bulk, events
from recommender.store.neo4j.connection import Connection, Transaction
from recommender.store.neo4j.schema import OWN, graphs
from recommender.store.neo4j.statements import statement
from recommender.store.protocol import Cut, new_id
from recommender.store.server import Server

NUMBER = re.compile(r"-?[\d.]+(E\d+)?")  # a copy has its times as text, as some may be dates
LAG_SECONDS = 10  # by which a member of a Neo4j cluster may be behind its leader
BATCH = 20_000  # users' copies that are deleted at a time


@contextmanager
def taken(connection: Connection, server: Server) -> Iterator[Cut]:
    def begin(transaction: Transaction) -> str:
        transaction.shut_gates()  # so every write is either before the cut, or knows of it
        transaction.set_state(transaction.state.require_loaded(), cut=cut)
        return transaction.state.attached

    def end(transaction: Transaction) -> bool:
        if is_ours := transaction.properties.get("cut") == cut:
            transaction.set_state(transaction.state, cut=None)
        return bool(is_ours)

    cut = new_id()
    parts = graphs(connection.write(begin))
    try:
        sizes: dict[str, int] = defaultdict(int)
        for schema in parts.all:
            for user, size in connection.read(schema.statement("cut/sizes"))[0]["sizes"]:
                sizes[user] += size
        people = connection.read(parts.own.statement("people/names"))[0]["names"]
        yield Cut(dict(sorted(sizes.items())), people, partial(read_users, server, cut))
    finally:
        with suppress(ReelgraphError):  # the next training does what this one cannot
            if connection.write(end) and not parts.attached:
                delete_copies(connection)


def delete_copies(connection: Connection) -> None:
    def some(transaction: Transaction) -> int:
        return int(transaction.run(OWN.statement("cut/delete"), limit=BATCH).single(strict=True)["users"])

    while connection.write(some) == BATCH:
        pass


def read_users(server: Server, cut: str, ids: list[str], movie_ids: list[str]) -> pd.DataFrame:
    with closing(Connection(server)) as connection:
        parts = graphs(_state(connection, cut).get("attached", ""))
        table = bulk.read_events(connection, parts, movie_ids, timed=True, ids=ids)
        # After the edges, so that it has the copy of anyone whose edges changed before they were read.
        copies = connection.read(parts.own.statement("cut/read"), ids=ids, cut=cut)[0]["copies"]
        _state(connection, cut)
    known, found = set(movie_ids), events.Edges()
    for user, *columns in copies:
        for movie, stars, when, sequence in zip(*columns, strict=True):
            if movie in known:
                rating = None if isnan(stars) else events.in_stars(stars, OWN)
                seconds = in_seconds(float(when) if NUMBER.fullmatch(when) else when)
                event = Event(rating, seconds, None if isnan(sequence) else int(sequence))
                found.setdefault((user, movie), []).append((event, ""))
    return with_events(table[~table["user_id"].isin([user for user, *_ in copies])], events.settled([found]))


def _state(connection: Connection, cut: str) -> dict[str, str]:
    given_up = time.monotonic() + LAG_SECONDS
    while not (records := connection.read(statement("state/read"))) or records[0]["state"].get("cut") != cut:
        if time.monotonic() > given_up:
            raise NotReadyError("Another load or train took over this database, so this one stopped.")
        time.sleep(0.2)
    return dict(records[0]["state"])
