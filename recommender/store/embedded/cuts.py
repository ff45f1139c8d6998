"""The store at one moment, for workers that share its path: a copy of SQLite, and links to the tables."""

from __future__ import annotations

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from loader.core.errors import UnavailableError
from recommender.store.embedded import tables
from recommender.store.embedded.additions import Additions
from recommender.store.embedded.database import Database
from recommender.store.embedded.folders import Folders
from recommender.store.protocol import Cut, new_id

if TYPE_CHECKING:
    import pandas as pd

COPY = "cut.sqlite"


@contextmanager
def taken(store: Path, database: Database, folders: Folders) -> Iterator[Cut]:
    from filelock import FileLock

    def link(loaded: Path) -> None:
        for name in tables.BY_USER:
            os.link(loaded / name, folder / name)

    drop_stale(store)
    with FileLock(store / "cut.lock"):
        (folder := store.absolute() / f"cut-{new_id()}").mkdir()
        try:
            with folders.lock(), database.opened() as connection:  # so that no `forget` comes between
                folders.times(state := database.state().require_loaded())  # which format 1 has yet to write
                connection.execute("VACUUM INTO ?", [str(folder / COPY)])
                folders.read(state, link)
            index = tables.read_index(folder)
            sizes = dict(zip(index.user_ids, index.ratings.movies.lengths.tolist(), strict=True))
            with closing(_opened(folder)) as copy:
                people = [name for (name,) in copy.execute("SELECT name FROM people")]
                for user, size in Additions(copy).sizes().items():
                    sizes[user] = sizes.get(user, 0) + size
            yield Cut(dict(sorted(sizes.items())), people, partial(read_users, folder))
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def drop_stale(store: Path) -> None:
    """Delete the cut of a training that was killed."""
    if stale := list(store.glob("cut-*")):
        from filelock import FileLock, Timeout

        with suppress(Timeout), FileLock(store / "cut.lock", blocking=False):
            for folder in stale:
                shutil.rmtree(folder, ignore_errors=True)


def read_users(folder: Path, ids: list[str], movie_ids: list[str]) -> pd.DataFrame:
    """`ids` are sorted, and leave out no user between the first and the last."""
    from loader.join.adding import with_events

    if not (folder / COPY).is_file():
        raise UnavailableError(
            f"It does not see {folder.parent}.", cure="Share that folder under the same path."
        )
    with closing(_opened(folder)) as copy:
        events, users = Additions(copy).for_training((ids[0], ids[-1]))
    return with_events(tables.read_users(folder, ids[0], ids[-1]), events, users)


def _opened(folder: Path) -> sqlite3.Connection:
    """Without locks, which a network's file system may lack."""
    return sqlite3.connect(f"{(folder / COPY).as_uri()}?immutable=1", uri=True)
