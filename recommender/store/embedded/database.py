"""The SQLite file: its connections, its transactions, and its failures as one line each."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path

from loader.core.errors import UnavailableError
from loader.core.messages import Command, Part
from recommender.store.embedded import additions
from recommender.store.protocol import State, TrainSettings

SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA foreign_keys = ON;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS state (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS settings (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS folder (id INTEGER PRIMARY KEY CHECK (id = 1), load_id TEXT, name TEXT);
CREATE TABLE IF NOT EXISTS people (name TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS entries (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    title TEXT NOT NULL, year INTEGER, imdb_id TEXT, tmdb_id TEXT, original_title TEXT,
    rating REAL, timestamp INTEGER, chosen TEXT, movie_id TEXT, likely_id TEXT, sequence INTEGER
);
CREATE INDEX IF NOT EXISTS entries_by_person ON entries (person);
"""


class Database:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._threads = threading.local()  # a connection each, so a waiting writer never holds up a reader

    def state(self) -> State:
        with self.opened() as database:
            return state_in(database)

    def close(self) -> None:
        """Other threads' connections close as their threads end."""
        if connection := vars(self._threads).pop("connection", None):
            connection.close()

    @property
    def connection(self) -> sqlite3.Connection:
        if not hasattr(self._threads, "connection"):
            self._threads.connection = self.connect()
        connection: sqlite3.Connection = self._threads.connection
        return connection

    def connect(self) -> sqlite3.Connection:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        connection = sqlite3.connect(self._folder / "reelgraph.sqlite", timeout=60, isolation_level=None)
        connection.executescript(SCHEMA + additions.SCHEMA)
        with suppress(sqlite3.OperationalError):  # only format 1 lacks the column
            connection.execute("ALTER TABLE entries ADD COLUMN sequence INTEGER")
        return connection

    @contextmanager
    def opened(self) -> Iterator[sqlite3.Connection]:
        try:
            yield self.connection
        except sqlite3.DatabaseError as error:
            cause = f"The store in {self._folder} cannot be used: {error}."
            raise UnavailableError(cause, cure=self._cure(error)) from error

    def _cure(self, error: sqlite3.DatabaseError) -> Sequence[Part]:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:  # the low byte is the kind of failure
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                return "See that its disk has room, and run this again."
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                restore = f"Restore {self._folder} from a backup, or move it away, run "
                return [restore, Command("load", "SOURCE"), ", and import people's ratings again."]
        return ()

    @contextmanager
    def transaction(self, kind: str = "IMMEDIATE") -> Iterator[State]:
        with self.opened() as database, database:
            database.execute(f"BEGIN {kind}")
            yield self.state()

    @contextmanager
    def erasing(self) -> Iterator[sqlite3.Connection]:
        """A transaction whose deleted rows leave no trace in the files."""
        with self.transaction():
            yield self.connection
        with self.opened() as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # or the log would keep the old pages

    def set_state(self, state: State, settings: TrainSettings | None = None) -> None:
        own = {name: value for name, value in asdict(state).items() if value}
        self.connection.execute("REPLACE INTO state VALUES (1, ?)", [json.dumps(own)])
        if settings:
            self.connection.execute("REPLACE INTO settings VALUES (1, ?)", [settings.to_json()])


def state_in(database: sqlite3.Connection) -> State:
    row = database.execute("SELECT json FROM state").fetchone()
    return _parsed(row[0]) if row else State()


@lru_cache(1)
def _parsed(text: str) -> State:
    return State(**json.loads(text))
