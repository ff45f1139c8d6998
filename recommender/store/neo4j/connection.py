"""The driver: statements in, records out, and its failures as one line each."""

import logging
import re
import time
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeVar

import neo4j
from neo4j.exceptions import (
    AuthError,
    ConfigurationError,
    ConstraintError,
    DriverError,
    IncompleteCommit,
    Neo4jError,
    TransientError,
)

from loader.core.errors import ReelgraphError, UnavailableError
from recommender.store.neo4j.diagnosis import why_unreachable
from recommender.store.neo4j.schema import Graphs, Schema, camel, graphs
from recommender.store.neo4j.statements import statement
from recommender.store.protocol import State
from recommender.store.server import Server

T = TypeVar("T")

CONNECT_SECONDS = 10.0  # a refused connection fails at once, so only a slow or silent server takes this long
IDLE_SECONDS = 2  # a connection idle for longer is checked first: the server may have frozen, or dropped it
RETRY_SECONDS = 0.5  # for which a read is tried again after a passing fault
DEADLOCK_SECONDS = 60  # for which a write that keeps losing its locks to others is tried again
QUICK_GATES, SLOW_GATES = 56, 8
FEW_ROWS, HEAVY = 100, 5000  # a write is slow if it has more rows, or if its user has more edges

# The driver logs each retry; without a handler Python would print those beside our one line.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class UnconfirmedError(UnavailableError):
    """A commit got no reply, so it may or may not have gone through. The driver never retries that."""


def to_properties(value: Any) -> dict[str, Any]:
    """A dataclass's fields, spelled as Neo4j's properties are: load_id is loadId."""
    return {camel(name): item for name, item in vars(value).items()}


def from_properties(kind: type[T], properties: Mapping[str, Any]) -> T:
    names = kind.__annotations__
    return kind(**{name: properties[camel(name)] for name in names if camel(name) in properties})


class Reader(Protocol):
    """A connection, or a transaction."""

    def read(self, text: str, /, **parameters: Any) -> list[neo4j.Record]: ...


class Gate(NamedTuple):
    """Where a write for some users waits its turn; see cypher/state/gate.cypher."""

    schema: Schema
    user: str  # the first of them
    rows: int = 1  # that it writes

    @property
    def parameters(self) -> dict[str, Any]:
        number = zlib.crc32(self.user.encode())
        gates = {"quickGate": number % QUICK_GATES, "slowGate": QUICK_GATES + number % SLOW_GATES}
        return gates | {"userId": self.user, "slow": self.rows > FEW_ROWS, "heavy": HEAVY}


class Transaction:
    """A write transaction. It holds the lock on one gate, or else that on the Reelgraph node."""

    def __init__(self, transaction: neo4j.ManagedTransaction, gate: Gate | None) -> None:
        self._transaction = transaction
        if not (gate and self._locked(gate.schema.statement("state/gate"), gate.parameters)):
            self.lock_state()
            if gate:  # format 1 has no gates
                self.shut_gates()

    @property
    def graphs(self) -> Graphs:
        return graphs(self.state.attached)

    def lock_state(self) -> None:
        if not self._locked(statement("state/lock"), {}):  # a detach has deleted the node
            State().require_loaded()

    def shut_gates(self) -> None:
        """Wait for every write for users to end, and let none begin until this one has."""
        self.run(statement("state/gates"), gates=QUICK_GATES + SLOW_GATES).consume()

    def set_state(self, state: State, **more: Any) -> None:
        self.state: State = state
        self.run(statement("state/update"), state=to_properties(state) | more)

    def copy_for_cut(self, users: list[str]) -> None:
        """Call this between locking some users and changing their events; see cuts.py."""
        if (cut := self.properties.get("cut")) and not self.graphs.attached:
            self.run_own("cut/copy", users=users, cut=cut)

    def make_stand_ins(self, movies: Collection[str]) -> None:
        if movies and self.graphs.attached:
            self.run_own("films/stand_ins", ids=sorted(movies))

    def run(self, text: str, /, **parameters: Any) -> neo4j.Result:
        return self._transaction.run(text, parameters)

    def run_own(self, path: str, /, **parameters: Any) -> neo4j.Result:
        """Run a statement on the part of the database that Reelgraph wrote."""
        return self.run(self.graphs.own.statement(path), **parameters)

    def read(self, text: str, /, **parameters: Any) -> list[neo4j.Record]:
        return list(self.run(text, **parameters))

    def _locked(self, text: str, parameters: dict[str, Any]) -> bool:
        records = self.read(text, **parameters)
        self.properties: dict[str, Any] = records[0]["state"] if records else {}
        self.state = from_properties(State, self.properties)
        return bool(records)


class Connection:
    def __init__(self, server: Server) -> None:
        self._server = server
        self.address = re.sub(r"[^/]*@", "", server.uri) if "@" in server.uri else server.uri

    def read(self, text: str, /, **parameters: Any) -> list[neo4j.Record]:
        """A statement by itself takes one round trip, where a transaction that is retried takes two."""
        options: dict[str, Any] = {
            "database": self._server.database,
            "default_access_mode": neo4j.READ_ACCESS,
        }
        with self._failures(), self._driver.session(bookmark_manager=self._bookmarks, **options) as session:
            started = time.monotonic()
            try:
                return list(session.run(text, parameters))
            except (DriverError, Neo4jError) as error:
                if not error.is_retryable() or time.monotonic() > started + RETRY_SECONDS:
                    raise
        return self.stream(text, list, **parameters)

    def stream(self, text: str, consume: Callable[[neo4j.Result], T], /, **parameters: Any) -> T:
        """Hand a statement's records to `consume` as they arrive."""
        return self._execute(text, parameters, neo4j.RoutingControl.READ, consume)

    def prepare(self, text: str, /, **parameters: Any) -> neo4j.ResultSummary:
        """Run a statement that takes no lock: on the schema, or on the Reelgraph node itself."""
        return self._execute(text, parameters, neo4j.RoutingControl.WRITE, neo4j.Result.consume)

    def write(self, work: Callable[[Transaction], T], gate: Gate | None = None, *, patience: float = 1) -> T:
        """Run `work` in one transaction, again after a passing fault, for up to `patience` seconds."""
        with (
            self._failures(),
            self._driver.session(
                database=self._server.database,
                bookmark_manager=self._bookmarks,
                max_transaction_retry_time=patience,
            ) as session,
        ):
            given_up = time.monotonic() + DEADLOCK_SECONDS
            while True:
                try:
                    return session.execute_write(lambda transaction: work(Transaction(transaction, gate)))
                except TransientError as error:
                    if "Deadlock" not in str(error.code) or time.monotonic() > given_up:
                        raise

    def close(self) -> None:
        if driver := self.__dict__.pop("_driver", None):
            driver.close()

    def _execute(
        self,
        text: str,
        parameters: dict[str, Any],
        routing: neo4j.RoutingControl,
        consume: Callable[[neo4j.Result], T],
    ) -> T:
        with self._failures():
            return self._driver.execute_query(
                text,
                parameters,
                routing_=routing,
                database_=self._server.database,
                bookmark_manager_=self._bookmarks,
                result_transformer_=consume,
            )

    @property
    def _bookmarks(self) -> neo4j.api.BookmarkManager | None:
        """In a cluster, they let a read see this process's writes. One server needs none.

        A bookmark also waits for every commit that began before it, so a large import would stall reads.
        """
        return self._driver.execute_query_bookmark_manager if self._server.uri.startswith("neo4j") else None

    @cached_property
    def _driver(self) -> neo4j.Driver:
        try:
            driver = neo4j.GraphDatabase.driver(
                self._server.uri,
                auth=(self._server.username, self._server.password),
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=CONNECT_SECONDS,
                liveness_check_timeout=IDLE_SECONDS,
                max_transaction_retry_time=RETRY_SECONDS,
                initial_retry_delay=0.2,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (ConfigurationError, ValueError):
            raise ReelgraphError(
                "NEO4J_URI should look like neo4j://host:7687, with the credentials in NEO4J_USERNAME "
                "and NEO4J_PASSWORD."
            ) from None
        try:
            driver.verify_connectivity()  # fails at once, where a query would retry
        except BaseException:
            driver.close()
            raise
        return driver

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except AuthError as error:
            raise UnavailableError(
                f"Neo4j at {self.address} refused the user name or password. "
                "Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except ConstraintError as error:
            raise ReelgraphError(f"The database holds a node that clashes: {_line(error)}") from error
        except Neo4jError as error:
            raise UnavailableError(f"Neo4j at {self.address} failed: {_line(error)}") from error
        except IncompleteCommit as error:
            raise UnconfirmedError(
                f"Neo4j at {self.address} went away before it confirmed the change. Run this again."
            ) from error
        except DriverError as error:
            raise UnavailableError(
                f"Neo4j at {self.address} ", why_unreachable(error, self._server)
            ) from error


def _line(error: Neo4jError) -> str:
    return (error.message or str(error.code)).splitlines()[0]
