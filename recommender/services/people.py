"""Changing a user's record: a person's entries, or the events of a user of the data."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from loader.core.entry import Entry
from loader.core.errors import NotFoundError, UsageError
from loader.core.events import Event, Events, arrival
from loader.core.precedence import latest_entries
from recommender.answers.arguments import MovieId, User, as_text, one_movie
from recommender.answers.imports import Import, Rated, import_report
from recommender.catalogue import Catalogue
from recommender.record import Choice, called, entry_for, matched, merged, one_per_film
from recommender.rows import Rows
from recommender.services import moving, saving
from recommender.services.data import Columns
from recommender.services.home import Home
from recommender.store.batch import Batch
from recommender.store.protocol import LoadedUserError

if TYPE_CHECKING:
    from loader.tables.files import File, Location

LONGEST_NAME = 100
NO_FILM = "none"  # as the movie of `match`: the row is not the film that it was taken for


@dataclass(frozen=True)
class Forgotten:
    user: str
    entries: int


def import_ratings(
    home: Home,
    source: Location | File,
    user: str,
    *,
    scale: float | None = None,
    columns: Columns = None,
    encoding: str | None = None,
    seen: bool = False,
) -> Rows[Import]:
    """Add a Letterboxd, IMDb, MovieLens or Trakt export, or a typed table, to a person's films.

    With `seen`, the films of a list, such as IMDb's check-ins, count as seen.
    """
    from loader.formats.exports.reading import read
    from loader.tables.options import Options

    file, user = read(source, Options(scale, columns, encoding), seen=seen), as_text(user)
    state, catalogue = home.catalogue()
    # An undated row gets no `sequence`, which would count it as watched just now.
    rows = enumerate(file.entries, arrival())
    matches = matched([replace(row, sequence=at) if row.timestamp else row for at, row in rows], catalogue)
    record = home.store.edit(
        _checked(user), state.load_id, lambda old: merged(old, [entry for entry, _ in matches])
    )
    corrected = {entry.label: (entry, "") for entry in record if entry.chosen}
    return import_report(user, file, [corrected.get(match[0].label, match) for match in matches], catalogue)


def rate(
    home: Home, user: User, movie: str | None = None, stars: float | None = None, *, movie_id: MovieId = None
) -> Rows[Rated]:
    """Rate a film from 0.5 to 5 stars. A new name makes a new person."""
    if stars is None or not 0.5 <= stars <= 5:
        raise UsageError("A rating is from 0.5 to 5 stars.")
    return _enter(home, as_text(user), one_movie(movie, movie_id), float(stars))


def seen(home: Home, user: User, movie: str | None = None, *, movie_id: MovieId = None) -> Rows[Rated]:
    """Keep a film out of a user's lists without rating it. For a user of the data, this is a view."""
    return _enter(home, as_text(user), one_movie(movie, movie_id), None)


def _enter(home: Home, user: str, movie: str, stars: float | None) -> Rows[Rated]:
    state, catalogue = home.catalogue([movie.removeprefix("id:")] if movie.startswith("id:") else None)
    position = catalogue.index.resolve(movie)
    film, movie_id = entry_for(catalogue, position), catalogue.index.ids[catalogue.original[position]]
    held = home.store.held(user, _ids_of(catalogue, position))
    notes = [] if held else [f"This is {user}'s first film here."]

    def entered(before: Entry | None) -> Entry:
        if before and stars is None:
            return before
        if before and before.rating not in (None, stars):
            notes[:] = [f"{film.label} had {before.rating:g} stars before."]
        # Never before the entry that it replaces, whose file may have had a date in the future.
        now = max(int(time.time()), (before and before.timestamp) or 0)
        return replace(before or film, rating=stars, timestamp=now, sequence=arrival())

    def change(old: list[Entry]) -> list[Entry]:
        before = latest_entries(old).get(movie_id)
        return [*(entry for entry in old if entry is not before), entered(before)]

    if not held or held.is_person:
        try:
            record = home.store.edit(_checked(user), state.load_id, change, [movie_id])
            return Rows(Rated, [Rated.of(latest_entries(record)[movie_id])], notes)
        except LoadedUserError:  # an `add` has just made that user
            notes.clear()
    before = next(iter(_as_entries(held.events if held else {}, catalogue)), None)
    if (after := entered(before)) is not before:
        events = {(user, after.movie_id or movie_id): [Event(after.rating, after.timestamp)]}
        home.store.add(Batch(events), state.load_id)
    return Rows(Rated, [Rated.of(after)], notes)


def unrate(home: Home, user: User, movie: str | None = None, *, movie_id: MovieId = None) -> Rows[Rated]:
    """Remove a film from a user's record, with any views of it."""
    user, movie = as_text(user), one_movie(movie, movie_id)
    if home.follows and home.server is None:
        moving.collect(home.folder)  # or a later move would bring the film back
    state, catalogue = home.catalogue()
    ids = _ids_of(catalogue, catalogue.index.resolve(movie)) if movie_id is not None else None
    if (held := home.store.held(user, ids)) is None:
        raise _no_user(home, user)
    entries = _entries_of(home, user) if held.is_person else []
    found = _find(user, one_per_film([*entries, *_as_entries(held.events, catalogue)]), movie, catalogue)
    movies = {entry.movie_id for entry in found if entry.movie_id}
    if events := {pair: list[Event]() for pair in held.events if pair[1] in movies}:
        home.store.add(Batch(events), state.load_id)
    if gone := {entry for entry in entries if entry in found or entry.movie_id in movies}:
        among = sorted(movies) if all(entry.movie_id for entry in gone) else None
        home.store.edit(user, state.load_id, lambda old: [entry for entry in old if entry not in gone], among)
    notes = [f"Removed from {user}'s films."]
    if state.attached and (left := home.store.held(user, list(filter(None, movies)))) and left.events:
        notes = ["Removed what came through Reelgraph. The attached graph's own edge to that film stays."]
    return Rows(Rated, map(Rated.of, found), notes)


def match(
    home: Home, user: str, row: str, movie: str | None = None, *, movie_id: MovieId = None
) -> Rows[Rated]:
    """Say which movie an imported row means, or "none"."""
    user, row, movie = as_text(user), as_text(row), one_movie(movie, movie_id)
    state, catalogue = home.catalogue()
    rows = _find(user, _entries_of(home, user), row, catalogue)
    film = None if movie.strip().lower() == NO_FILM else entry_for(catalogue, catalogue.index.resolve(movie))

    def corrected(entry: Entry) -> Entry:
        if film:
            return replace(entry, chosen=Choice.of(film).text, movie_id=film.movie_id, likely_id=None)
        if (wrong := catalogue.index.ids.find(entry.movie_id or entry.likely_id or "")) is None:
            return entry
        refusal = Choice.of(entry_for(catalogue, wrong), refused=True)
        return replace(entry, chosen=refusal.text, movie_id=None, likely_id=None)

    home.store.edit(
        user, state.load_id, lambda old: [corrected(entry) if entry in rows else entry for entry in old]
    )
    return Rows(Rated, [Rated.of(corrected(entry)) for entry in rows])


def export(home: Home, user: User) -> Rows[Rated]:
    """A user's whole record, matched or not, oldest first."""
    user = as_text(user)
    entries = home.store.entries(user)
    if (held := home.store.held(user)) is None:
        raise _no_user(home, user)
    from_events = _as_entries(held.events, home.catalogue()[1]) if held.events else []
    entries = one_per_film([*(entries or ()), *from_events])
    entries.sort(
        key=lambda entry: (entry.timestamp or 0, entry.sequence or 0, entry.label, entry.imdb_id or "")
    )
    views = {movie: [e.timestamp for e in own if e.rating is None] for (_, movie), own in held.events.items()}
    rows = Rows(Rated, [Rated.of(entry, views.get(entry.movie_id or "", ())) for entry in entries])
    if any(views.values()):
        rows.show("views", "viewed_at")
    return rows


def forget(home: Home, user: User) -> Rows[Forgotten]:
    """Delete a user and all that they did. A person is deleted from the home's other stores too."""
    user = as_text(user)
    counts = [home.store.forget(user), saving.forget(home.folder, user)]
    if not home.pinned:
        counts += moving.forget_in_others(home.folder, home.server, user)
    entries, notes = next((count for count in counts if count is not None), None), []
    if home.store.state().attached and home.store.held(user, []):
        notes.append(
            f"{user!r} is a node of the attached graph, which Reelgraph never changes. Delete it there."
        )
    if entries is None:
        raise UsageError(notes[0]) if notes else _no_user(home, user)
    return Rows(Forgotten, [Forgotten(user, entries)], notes)


def _ids_of(catalogue: Catalogue, movie: int) -> list[str]:
    """Every id that the data has for a film."""
    return [
        catalogue.index.ids[same] for same in np.flatnonzero(catalogue.original == catalogue.original[movie])
    ]


def _as_entries(events: Events, catalogue: Catalogue) -> list[Entry]:
    """An entry for each film: its rating, or else its last view."""
    entries = []
    for ((_, movie_id), own), movie in zip(
        events.items(), catalogue.positions(m for _, m in events), strict=True
    ):
        rating, timestamp, sequence = max(
            own, key=lambda event: (event.rating is not None, event.timestamp or 0)
        ).as_row()
        film = entry_for(catalogue, movie) if movie >= 0 else Entry(f"id:{movie_id}")
        sequence = sequence if timestamp else None
        entries.append(
            replace(film, rating=rating, timestamp=timestamp, sequence=sequence, movie_id=movie_id)
        )
    return entries


def _entries_of(home: Home, user: str) -> list[Entry]:
    if (entries := home.store.entries(user)) is None:
        raise _no_user(home, user)
    return entries


def _no_user(home: Home, user: str) -> NotFoundError:
    cause = f"Nobody called {user!r} has imported or rated anything here."
    return NotFoundError(cause, cure=home.left_behind(user)[:1])


def _find(user: str, entries: list[Entry], text: str, catalogue: Catalogue) -> list[Entry]:
    """The person's entries for one film: by the name that they gave it, or else by the catalogue's."""
    found = called(entries, text)
    if len({(entry.label, entry.imdb_id) for entry in found}) > 1:
        names = "; ".join(entry.label + (f" tt{entry.imdb_id}" if entry.imdb_id else "") for entry in found)
        raise NotFoundError(f"{user} has several films called that: {names}. Give the year or the IMDb id.")
    if not found:
        ids = _ids_of(catalogue, catalogue.index.resolve(text))
        found = [entry for entry in entries if entry.movie_id in ids]
    if not found:
        raise NotFoundError(f"{user} has neither rated nor seen {text}.")
    return found


def _checked(user: str) -> str:
    if not 0 < len(user) <= LONGEST_NAME or user != user.strip() or not user.isprintable():
        raise UsageError(f"A name is 1 to {LONGEST_NAME} printable characters, with no space at either end.")
    return user
