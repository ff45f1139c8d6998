"""The store that needs no server: Parquet for the bulk tables, SQLite for which of them are current."""

from __future__ import annotations

import json
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from loader.errors import UnavailableError
from loader.packed import Strings
from recommender.models.ratings import Ratings
from recommender.store import arrays
from recommender.store.protocol import History, State, Traversal, Weights, new_id

if TYPE_CHECKING:
    from loader.dataset import Dataset

TABLES = ("movies", "ratings", "genres", "actors", "directors")
SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
CREATE TABLE IF NOT EXISTS state (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL);
"""


@dataclass(frozen=True)
class UserIndex:
    """The loaded ratings by user, mapped, so that finding one history needs no Parquet reader."""

    user_ids: Strings
    movie_ids: Strings
    ratings: Ratings
    n_actors: int
    n_directors: int
    n_genres: int

    @cached_property
    def _movie_ids(self) -> list[str]:
        return list(self.movie_ids)

    def history(self, user: str) -> History | None:
        row = self.user_ids.find(user)
        if row is None:
            return None
        span = self.ratings.movies.span(row)
        movies = map(self._movie_ids.__getitem__, self.ratings.movies.values[span].tolist())
        return dict(zip(movies, self.ratings.stars[span].tolist(), strict=True))


class EmbeddedStore:
    name = "embedded"
    traversal: Traversal | None = None

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.RLock()
        self._indexes: dict[str, UserIndex] = {}

    def state(self) -> State:
        with self._database() as database:
            row = database.execute("SELECT json FROM state").fetchone()
        return State(**json.loads(row[0])) if row else State()

    def counts(self) -> dict[str, int]:
        index = self._index()
        return {
            "users": len(index.user_ids),
            "movies": len(index.movie_ids),
            "ratings": len(index.ratings.stars),
            "actors": index.n_actors,
            "directors": index.n_directors,
            "genres": index.n_genres,
        }

    def load(self, dataset: Dataset, *, replace: bool) -> None:
        self.state().require_room(replace)
        load_id = new_id()
        try:
            _write_tables(dataset, self._folder / f"load-{load_id}")
            with self._transaction() as old:
                self._set(State("ready", old.store_id or new_id(), load_id, source=dataset.name))
        finally:
            for folder in self._folder.glob("load-*"):
                if folder.name != f"load-{self.state().load_id}":
                    shutil.rmtree(folder, ignore_errors=True)

    def read(self) -> Dataset:
        import pandas as pd
        import pyarrow as pa

        from loader.dataset import Dataset

        state = self.state().require_loaded()
        columns = {"ratings": ["user_id", "movie_id", "rating"]}
        with self._tables(state, pa.ArrowInvalid) as folder:
            movies, ratings, genres, actors, directors = (
                pd.read_parquet(folder / f"{name}.parquet", columns=columns.get(name)) for name in TABLES
            )
        return Dataset.of(state.source, movies, ratings, genres, actors, directors)

    def write_weights(self, weights: Weights) -> None:
        with self._transaction() as state:
            state.require_load(weights.load_id)
            self._set(replace(state, train_id=weights.train_id, like_from=weights.training.like_from))

    def history(self, user: str) -> History | None:
        return self._index().history(user)

    def close(self) -> None:
        with self._lock:
            if connection := self.__dict__.pop("_connection", None):
                connection.close()

    def _index(self) -> UserIndex:
        state = self.state().require_loaded()
        index = self._indexes.get(state.load_id)
        if index is None:
            with self._tables(state, arrays.DamagedFileError) as folder:
                index = arrays.load(UserIndex, folder / "users.arrays")
            self._indexes = {state.load_id: index}
        return index

    @contextmanager
    def _tables(self, state: State, damaged: type[Exception]) -> Iterator[Path]:
        try:
            yield self._folder / f"load-{state.load_id}"
        except (OSError, damaged) as error:
            self.state().require_load(state.load_id)
            raise UnavailableError(
                f"The loaded data in {self._folder} is damaged. Run `reelgraph load SOURCE --replace`."
            ) from error

    @cached_property
    def _connection(self) -> sqlite3.Connection:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        connection = sqlite3.connect(
            self._folder / "reelgraph.sqlite", timeout=60, isolation_level=None, check_same_thread=False
        )
        connection.executescript(SCHEMA)
        return connection

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                yield self._connection
        except sqlite3.DatabaseError as error:
            raise UnavailableError(f"The store in {self._folder} cannot be used: {error}.") from error

    @contextmanager
    def _transaction(self) -> Iterator[State]:
        with self._database() as database, database:
            database.execute("BEGIN IMMEDIATE")
            yield self.state()

    def _set(self, state: State) -> None:
        self._connection.execute("REPLACE INTO state VALUES (1, ?)", [json.dumps(asdict(state))])


def _write_tables(dataset: Dataset, folder: Path) -> None:
    folder.mkdir()
    for name in TABLES:
        getattr(dataset, name).to_parquet(folder / f"{name}.parquet", index=False)
        arrays.sync(folder / f"{name}.parquet")
    counts = dataset.counts()
    index = UserIndex(
        Strings.of(dataset.user_ids.tolist()),
        Strings.of(dataset.movies["movie_id"].tolist()),
        Ratings.from_dataset(dataset),
        *(counts[kind] for kind in ("actors", "directors", "genres")),
    )
    arrays.save(index, folder / "users.arrays")
    arrays.sync(folder.parent)
