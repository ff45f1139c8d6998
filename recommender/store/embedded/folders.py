"""Which folder has the load's tables. A folder never changes, so a change is a new one and a switch."""

from __future__ import annotations

import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from loader.core.errors import UnavailableError
from loader.core.messages import Command, Option
from recommender.store.arrays import DamagedFileError
from recommender.store.embedded import tables
from recommender.store.embedded.database import Database, state_in
from recommender.store.protocol import State, new_id

if TYPE_CHECKING:
    from loader.core.dataset import Dataset

T = TypeVar("T")


class Folders:
    def __init__(self, parent: Path, database: Database) -> None:
        self._folder, self._database = parent, database
        self._index, self._times = (lru_cache(1)(tables.read_index), lru_cache(1)(tables.read_times))
        self._named = lru_cache(1)(lambda name: parent / f"load-{name}")

    def switch(self, state: State, name: str) -> None:
        """Until this is called, a load's folder is the one that is named by its id."""
        self._database.connection.execute("REPLACE INTO folder VALUES (1, ?, ?)", [state.load_id, name])

    def index(self, state: State) -> tables.UserIndex:
        return self.read(state, self._index)

    def times(self, state: State) -> tables.Times:
        return self.read(state, self._times)

    def read(self, state: State, how: Callable[[Path], T]) -> T:
        """Read the load's tables. A `forget` or a `load` may delete the folder that a transaction knows."""
        folder = self._folder_of(state, self._database.connection)
        while True:
            try:
                return how(folder)
            except (OSError, DamagedFileError) as error:
                with closing(self._database.connect()) as afresh:
                    (now := state_in(afresh)).require_load(state.load_id)
                    before, folder = folder, self._folder_of(now, afresh)
                if folder == before:
                    cure = "Run ", Command("load", "SOURCE", Option("replace", True)), "."
                    cause = f"The loaded data in {self._folder} is damaged."
                    raise UnavailableError(cause, cure=cure) from error

    def _folder_of(self, state: State, database: sqlite3.Connection) -> Path:
        row = database.execute("SELECT name FROM folder WHERE load_id = ?", [state.load_id]).fetchone()
        return self._named(row[0] if row else state.load_id)

    @contextmanager
    def new(self, dataset: Dataset) -> Iterator[str]:
        """Write the tables, and give their name. Afterwards, only the folder that is current is left."""
        with self.lock():
            self._drop_others()  # what a killed command left takes up room
            try:
                tables.write(dataset, self._folder / f"load-{(name := new_id())}")
                yield name
            finally:
                self._drop_others()

    def _drop_others(self) -> None:
        for folder in set(self._folder.glob("load-*")) - {
            self._folder_of(self._database.state(), self._database.connection)
        }:
            shutil.rmtree(folder, ignore_errors=True)

    def lock(self) -> AbstractContextManager[object]:
        from filelock import FileLock

        return FileLock(self._folder / "tables.lock", is_singleton=True)  # so that a thread can take it twice
