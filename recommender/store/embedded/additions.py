"""What SQLite holds on top of a load's tables: later events and films, and every film's properties."""

from __future__ import annotations

import io
import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

from loader.core.entry import Entry
from loader.core.events import Event, Events
from loader.core.precedence import latest_entries
from loader.core.properties import Properties
from loader.core.schema import KINDS

if TYPE_CHECKING:
    from loader.core.dataset import Dataset

SCHEMA = """
CREATE TABLE IF NOT EXISTS added_users (name TEXT PRIMARY KEY) WITHOUT ROWID;
-- A row takes the place of all that the load has for its user and movie. Two columns count the difference.
CREATE TABLE IF NOT EXISTS added_events (
    user TEXT, movie TEXT, events TEXT NOT NULL, more_ratings INTEGER NOT NULL, more_views INTEGER NOT NULL,
    PRIMARY KEY (user, movie)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS added_tables (name TEXT PRIMARY KEY, parquet BLOB NOT NULL);  -- of films and links
CREATE TABLE IF NOT EXISTS properties (
    name TEXT, movie TEXT, value TEXT NOT NULL, added INTEGER NOT NULL, PRIMARY KEY (name, movie)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS properties_by_movie ON properties (movie);
"""


class Additions:
    """Its methods run within the caller's transaction."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._run, self._run_many = database.execute, database.executemany

    def clear(self) -> None:
        for table in ("added_users", "added_events", "added_tables", "properties"):
            self._run(f"DELETE FROM {table}")

    def users(self) -> list[str]:
        return [name for (name,) in self._run("SELECT name FROM added_users")]

    def has_user(self, user: str) -> bool:
        return bool(self._run("SELECT 1 FROM added_users WHERE name = ?", [user]).fetchone())

    def add_users(self, users: Iterable[str]) -> int:
        return self._run_many("INSERT OR IGNORE INTO added_users VALUES (?)", zip(users)).rowcount

    def rename(self, user: str, name: str) -> None:
        self._run("UPDATE added_events SET user = ? WHERE user = ?", [name, user])

    def forget(self, user: str) -> None:
        self._run("DELETE FROM added_users WHERE name = ?", [user])
        self._run("DELETE FROM added_events WHERE user = ?", [user])

    def events(self, user: str | None = None) -> Events:
        """One user's, or everyone's."""
        select = "SELECT user, movie, events FROM added_events"
        return _parsed(self._run(select) if user is None else self._run(f"{select} WHERE user = ?", [user]))

    def for_training(self, span: tuple[str, str] | None = None) -> tuple[Events, list[str]]:
        """The added events with people's ratings, and the users that the load lacks: all, or a span."""

        def select(columns: str, table: str, key: str) -> sqlite3.Cursor:
            return self._run(
                f"SELECT {columns} FROM {table}{f' WHERE {key} BETWEEN ? AND ?' * bool(span)}", span or ()
            )

        events, records = _parsed(select("user, movie, events", "added_events", "user")), defaultdict(list)
        for person, *fields in select("*", "entries", "person"):
            records[person].append(Entry(*fields))
        for person, entries in records.items():
            for movie, entry in latest_entries(entries).items():
                if entry.rating:
                    events.setdefault((person, movie), []).append(entry.event)
        return events, [
            name for table in ("people", "added_users") for (name,) in select("name", table, "name")
        ]

    def sizes(self) -> dict[str, int]:
        """About how many events each user has beyond the load's."""
        rows = self._run(
            "SELECT name, sum(size) FROM (SELECT user AS name, 1 AS size FROM added_events UNION ALL "
            "SELECT person, 1 FROM entries UNION ALL SELECT name, 0 FROM people UNION ALL "
            "SELECT name, 0 FROM added_users) GROUP BY name"
        )
        return dict(rows)

    def events_of(self, pairs: Collection[tuple[str, str]]) -> Events:
        select = "SELECT user, movie, events FROM added_events WHERE user = ? AND movie = ?"
        return _parsed(row for pair in pairs for row in self._run(select, pair))

    def put_events(self, events: Events, loaded: Events) -> None:
        def row(pair: tuple[str, str]) -> tuple[object, ...]:
            new, old = events[pair], loaded.get(pair, [])
            ratings = sum(e.rating is not None for e in new) - sum(e.rating is not None for e in old)
            return *pair, json.dumps([e.as_row() for e in new]), ratings, len(new) - len(old) - ratings

        self._run_many("REPLACE INTO added_events VALUES (?, ?, ?, ?, ?)", map(row, events))

    def counts(self) -> dict[str, int]:
        (users,) = self._run("SELECT count(*) FROM added_users").fetchone()
        ratings, views = self._run(
            "SELECT total(more_ratings), total(more_views) FROM added_events"
        ).fetchone()
        return {"users": users, "ratings": int(ratings), "views": int(views)}

    def films(self) -> Dataset:
        import pandas as pd

        from loader.core.dataset import Dataset

        rows = self._run("SELECT name, parquet FROM added_tables")
        tables = {name: pd.read_parquet(io.BytesIO(parquet)) for name, parquet in rows}
        links = {kind: tables[kind.table] for kind in KINDS if kind.table in tables}
        return Dataset.of("added", tables.get("movies", pd.DataFrame()), None, links)

    def add_films(self, films: Dataset) -> None:
        from loader.join.adding import with_films

        films = with_films(self.films(), films)
        tables = {"movies": films.movies} | {kind.table: links for kind, links in films.links.items()}
        rows = [(name, table.to_parquet(index=False)) for name, table in tables.items() if len(table)]
        self._run_many("REPLACE INTO added_tables VALUES (?, ?)", rows)

    def put_properties(self, properties: Properties, *, added: bool) -> int:
        """Returns how many were new or changed."""
        return self._run_many(
            "INSERT INTO properties VALUES (?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET value = excluded.value, added = 1 WHERE value <> excluded.value",
            (
                (name, movie, json.dumps(own[name]), added)
                for movie, own in properties.items()
                for name in own
            ),
        ).rowcount

    def properties(self, movies: Collection[str] | None = None) -> Properties:
        """Those of some movies, or those that were added since the load."""
        which = "added" if movies is None else "movie IN (SELECT value FROM json_each(?))"
        rows = self._run(
            f"SELECT movie, json_group_object(name, json(value)) FROM properties WHERE {which} GROUP BY 1",
            [] if movies is None else [json.dumps(list(movies))],
        )
        return {movie: json.loads(own) for movie, own in rows}

    def columns(self) -> dict[str, Any]:
        rows = self._run("SELECT name, min(value) FROM properties GROUP BY name")
        return {name: json.loads(value) for name, value in rows}

    def column(self, name: str) -> list[tuple[Any, list[str]]]:
        select = "SELECT value, json_group_array(movie) FROM properties WHERE name = ? GROUP BY value"
        return [(json.loads(value), json.loads(movies)) for value, movies in self._run(select, [name])]


def _parsed(rows: Iterable[tuple[str, str, str]]) -> Events:
    return {(user, movie): [Event(*event) for event in json.loads(events)] for user, movie, events in rows}
