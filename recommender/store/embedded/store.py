"""SQLite holds the people, the additions, and which folder of tables is current: one commit switches all."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace as changed
from pathlib import Path
from typing import TYPE_CHECKING, Any

from loader.core.entry import Entry
from loader.core.errors import ReelgraphError
from loader.core.events import Events, with_added
from loader.core.precedence import latest_entries
from loader.core.properties import Properties
from recommender.models.ratings import SEEN, UNSURE
from recommender.store.batch import Batch, Change, Tally
from recommender.store.embedded import cuts, tables
from recommender.store.embedded.additions import Additions
from recommender.store.embedded.database import Database
from recommender.store.embedded.folders import Folders
from recommender.store.protocol import (
    Cut,
    Dropped,
    Held,
    History,
    LoadedUserError,
    Moment,
    Records,
    Save,
    State,
    TrainSettings,
    Traversal,
    Weights,
    history_of,
    name_taken,
    refuse_namesakes,
    store_changed,
)

if TYPE_CHECKING:
    from loader.core.dataset import Dataset
    from recommender.store.mapping import Sections


class EmbeddedStore:
    name = "embedded"
    batch_rows = 10_000_000  # each batch writes all the added films again
    traversal: Traversal | None = None

    def __init__(self, folder: Path, in_use: Callable[[], bool] = lambda: True) -> None:
        self._folder, self._database = folder, Database(folder)
        self._folders = Folders(folder, self._database)
        self._in_use = in_use
        self._film_counts: dict[tuple[str, int], dict[str, int]] = {}

    def state(self) -> State:
        return self._database.state()

    def settings(self) -> TrainSettings | None:
        with self._database.transaction("DEFERRED") as state:
            row = self._database.connection.execute("SELECT json FROM settings").fetchone()
        return TrainSettings.of(row and row[0], state)

    def keep(self, settings: TrainSettings) -> None:
        with self._database.transaction() as state:
            self._database.set_state(state.expecting(settings), settings)

    def counts(self) -> dict[str, int]:
        with self._database.transaction("DEFERRED") as state:
            counts, more = self._folders.index(state.require_loaded()).counts(), self._added.counts()
            (people,), (rated,) = self._database.connection.execute(
                "SELECT count(*) FROM people UNION ALL SELECT count(*) FROM "
                "(SELECT DISTINCT person, movie_id FROM entries WHERE movie_id NOT NULL AND rating NOT NULL)"
            )
        more["users"] += people
        more["ratings"] += rated
        if state.revision:
            if (key := (state.load_id, state.revision)) not in (known := self._film_counts):
                known = self._film_counts = {key: self.films().counts()}
            counts |= {name: count for name, count in known[key].items() if name not in more}
        return {name: count + more.get(name, 0) for name, count in counts.items()}

    def load(self, dataset: Dataset, rematch: Change, save: Save, *, replace: bool) -> None:
        from loader.join.adding import as_table

        self.state().require_room(replace)
        cuts.drop_stale(self._folder)
        with self._folders.new(dataset) as name, self._database.transaction() as old:
            refuse_namesakes(dataset.name, dataset.user_ids, self.people())
            for person in self.people():
                self._edit(person, rematch)
            added = self._added
            save(Dropped(as_table(added.events()), changed(added.films(), properties=added.properties())))
            added.clear()
            added.put_properties(dataset.properties, added=False)
            self._database.set_state(old.holding(name, dataset))

    def attach(self, schema: Sections, rematch: Callable[[Dataset], Change]) -> list[str]:
        raise _not_neo4j()

    def detach(self, save: Save) -> None:
        raise _not_neo4j()

    def read(self, *, timed: bool = False) -> Dataset:
        from loader.core.dataset import Dataset
        from loader.join.adding import with_events

        with self._database.transaction("DEFERRED") as state:
            events, users = self._added.for_training()
        ratings = self._folders.read(state.require_loaded(), lambda at: tables.read_ratings(at, timed=timed))
        films = self.films()
        self.state().require_load(state.load_id)
        return Dataset.of(films.name, films.movies, with_events(ratings, events, users), films.links)

    def cut(self) -> AbstractContextManager[Cut]:
        return cuts.taken(self._folder, self._database, self._folders)

    def films(self) -> Dataset:
        from loader.join.adding import titled, with_films

        with self._database.transaction("DEFERRED") as state:
            added = self._added.films() if state.revision else None
        films = self._folders.read(state.require_loaded(), lambda at: tables.read_films(at, state.source))
        return titled(with_films(films, added)) if added else films

    def audiences(self) -> dict[str, int]:
        index = self._folders.index(self.state().require_loaded())
        return dict(zip(index.movie_ids, index.ratings.counts().tolist(), strict=True))

    def add(self, batch: Batch, load_id: str) -> Tally:
        with self._writing(load_id) as state:
            added, tally, index = self._added, Tally(), self._folders.index(state)
            people = set(filter(self._is_person, batch.users))
            strangers = [
                user for user in batch.users if user not in people and index.user_ids.find(user) is None
            ]
            tally["users"] = added.add_users(strangers)
            loaded = self._loaded_events(state, batch.events)
            events, edits = batch.outcome(loaded | added.events_of(batch.events), people, tally)
            added.put_events(events, loaded)
            for person, edit in edits.items():
                self._edit(person, *edit)
            if batch.films is not None:
                added.add_films(batch.films)
            tally["properties"] = added.put_properties(batch.properties, added=True)
            if state.after_adding(batch) != state:
                self._database.set_state(state.after_adding(batch))
        return tally

    def properties(self, movies: Collection[str]) -> Properties:
        with self._database.opened():
            return self._added.properties(movies)

    def columns(self) -> dict[str, Any]:
        with self._database.opened():
            return self._added.columns()

    def column(self, name: str) -> list[tuple[Any, list[str]]]:
        with self._database.opened():
            return self._added.column(name)

    def write_weights(self, weights: Weights) -> None:
        cuts.drop_stale(self._folder)
        with self._database.transaction() as state:
            state.require_load(weights.load_id)
            self._database.set_state(state.after_training(weights), weights.settings)

    def model(self, train_id: str) -> bytes:
        return b""

    def history(self, user: str, load_id: str | None = None) -> History | None:
        state, history = self.state_and_history(user)
        state.require_load(load_id)
        return history

    def state_and_history(self, user: str) -> tuple[State, History | None]:
        with self._database.transaction("DEFERRED") as state:
            return state, self._history(state.require_loaded(), user)

    def moments(self, user: str) -> list[Moment]:
        with self._database.transaction("DEFERRED") as state:
            entries, added = self._rows(user), self._added.events(user)
            loaded = self._folders.index(state).moments(user, self._folders.times(state))
        return [
            *(moment for moment in loaded if (user, moment[0]) not in added),
            *((movie, event.timestamp, event.sequence) for (_, movie), own in added.items() for event in own),
            *((movie, entry.timestamp, entry.sequence) for movie, entry in latest_entries(entries).items()),
        ]

    def held(self, user: str, movies: Collection[str] | None = None) -> Held | None:
        with self._database.transaction("DEFERRED") as state:
            return self._held(state, user, movies)

    def people(self) -> list[str]:
        with self._database.opened() as database:
            return [name for (name,) in database.execute("SELECT name FROM people ORDER BY name")]

    def entries(self, user: str) -> list[Entry] | None:
        return list(self._rows(user)) if self._is_person(user) else None

    def edit(self, user: str, load_id: str, change: Change, movies: list[str] | None = None) -> list[Entry]:
        with self._writing(load_id) as state:
            if self._folders.index(state).user_ids.find(user) is not None or self._added.has_user(user):
                raise LoadedUserError(user)
            return self._edit(user, change, movies)

    def enlist(self, person: str, load_id: str) -> None:
        with self._writing(load_id):
            events = self._added.events(person)
            for movie, entry in latest_entries(self._rows(person)).items():
                events[person, movie] = with_added(events.get((person, movie), ()), [entry.event])
            self._added.put_events(events, {})
            self._added.add_users([person])
            self._database.connection.execute("DELETE FROM people WHERE name = ?", [person])

    def rename(self, person: str, name: str, load_id: str) -> None:
        with self._writing(load_id) as state:
            if self._held(state, name, []):
                raise name_taken(name)
            database = self._database.connection
            database.execute("INSERT INTO people SELECT ? FROM people WHERE name = ?", [name, person])
            database.execute("UPDATE entries SET person = ? WHERE person = ?", [name, person])
            database.execute("DELETE FROM people WHERE name = ?", [person])
            self._added.rename(person, name)

    def forget(self, user: str) -> int | None:
        """The tables are written again without a loaded user, so that nothing of them is left."""
        cuts.drop_stale(self._folder)
        with ExitStack() as stack:
            state, name = self.state(), None
            if state.loaded and not self._is_person(user):
                stack.enter_context(self._folders.lock())
                if self._folders.index(state := self.state()).user_ids.find(user) is not None:
                    rest = self._folders.read(state, lambda folder: tables.read_without(folder, user))
                    name = stack.enter_context(self._folders.new(rest))
            with self._database.erasing() as database:
                entries, held = self.entries(user), self._held(self.state(), user, None)
                database.execute("DELETE FROM people WHERE name = ?", [user])
                self._added.forget(user)
                if name:
                    self._folders.switch(state, name)
        return None if held is None else len(entries or ()) + sum(map(len, held.events.values()))

    def hand_over(self, take: Callable[[Records], None]) -> None:
        with self._database.erasing() as database:
            take({person: list(self._rows(person)) for person in self.people()})
            self._added.add_users(list(filter(self._added.events, self.people())))
            database.execute("DELETE FROM people")

    def take_in(self, changes: Mapping[str, Change], load_id: str) -> None:
        with self._database.transaction() as state:
            state.require_same_data(load_id)
            for person, change in changes.items():
                self._edit(person, change)

    def close(self) -> None:
        self._database.close()

    def _is_person(self, user: str) -> bool:
        with self._database.opened() as database:
            return bool(database.execute("SELECT 1 FROM people WHERE name = ?", [user]).fetchone())

    def _history(self, state: State, user: str) -> History | None:
        entries, added = self.entries(user), self._added.events(user)
        rows = self._folders.index(state).rows(user) if entries is None else []
        if rows is None and not self._added.has_user(user):
            return None
        if added:
            rows = [row for row in rows or () if (user, row[0]) not in added]
            rows += [(movie, event.rating or 0) for (_, movie), own in added.items() for event in own]
        if entries is None:
            return history_of(rows or ())
        latest = latest_entries(entries)
        unsure = {entry.likely_id: UNSURE for entry in entries if entry.likely_id}
        rated = {movie: entry.rating for movie, entry in latest.items() if entry.rating}
        return unsure | dict.fromkeys(latest, SEEN) | history_of(rows or ()) | rated

    def _held(self, state: State, user: str, movies: Collection[str] | None) -> Held | None:
        added, is_person = self._added, self._is_person(user)
        rows = self._folders.index(state).rows(user) if state.loaded and not is_person else None
        if rows is None and not is_person and not added.has_user(user):
            return None
        pairs = [(user, movie) for movie in (dict(rows or ()) if movies is None else movies)]
        events = self._loaded_events(state, pairs) if rows else {}
        events |= added.events(user) if movies is None else added.events_of(pairs)
        return Held(is_person, {pair: own for pair, own in events.items() if own})

    def _loaded_events(self, state: State, pairs: Collection[tuple[str, str]]) -> Events:
        return self._folders.index(state).events(pairs, self._folders.times(state))

    def _rows(self, user: str, movies: list[str] | None = None) -> dict[Entry, int]:
        """A person's entries, and each one's row."""
        select = "SELECT rowid, * FROM entries WHERE person = ?"
        with self._database.opened() as database:
            if movies is None:
                rows = database.execute(select, [user])
            else:
                select += " AND movie_id IN (SELECT value FROM json_each(?))"
                rows = database.execute(select, [user, json.dumps(movies)])
            return {Entry(*row[2:]): row[0] for row in rows}

    def _edit(self, user: str, change: Change, movies: list[str] | None = None) -> list[Entry]:
        old, database = self._rows(user, movies), self._database.connection
        new = dict.fromkeys(change(list(old)))
        database.execute("INSERT OR IGNORE INTO people VALUES (?)", [user])
        database.executemany(
            "DELETE FROM entries WHERE rowid = ?", [[old[gone]] for gone in old.keys() - new]
        )
        added = [[user, *vars(entry).values()] for entry in new if entry not in old]
        database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", added)
        return list(new)

    @property
    def _added(self) -> Additions:
        return Additions(self._database.connection)

    @contextmanager
    def _writing(self, load_id: str) -> Iterator[State]:
        with self._database.transaction() as state:
            if not self._in_use():
                raise store_changed()
            state.require_load(load_id)
            yield state


def _not_neo4j() -> ReelgraphError:
    return ReelgraphError("Only a Neo4j database has a graph to attach.", cure="Name it in NEO4J_URI.")
