"""Changing a user's record: a person's entries, or the events of a user of the data."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace

import numpy as np

from loader.core.entry import Entry
from loader.core.errors import Candidate, NotFoundError, UsageError
from loader.core.events import Event, arrival, with_added
from loader.core.precedence import latest_entries
from recommender.answers.arguments import MovieId, User, as_text, one_movie
from recommender.answers.records import Rated
from recommender.catalogue import Catalogue
from recommender.names import namesake, new_name
from recommender.record import ROW, Choice, called, entry_for, one_per_film, row_keys
from recommender.rows import Changed, Rows
from recommender.services import moving, saving
from recommender.services.home import Home
from recommender.services.records import as_entries, entries_of, held_by
from recommender.services.undoing import Editing
from recommender.store.batch import Batch
from recommender.store.protocol import LoadedUserError, name_taken

NO_FILM = "none"  # as the movie of `match`: the row is not the film that it was taken for


@dataclass(frozen=True)
class Forgotten:
    user: str
    entries: int


@dataclass(frozen=True)
class Renamed:
    user: str
    was: str


def rate(
    home: Home, user: User, movie: str | None = None, stars: float | None = None, *, movie_id: MovieId = None
) -> Changed[Rated]:
    """Rate a film from 0.5 to 5 stars. A new name makes a new person."""
    if stars is None or not 0.5 <= stars <= 5:
        raise UsageError("A rating is from 0.5 to 5 stars.")
    return _enter(home, as_text(user), one_movie(movie, movie_id), float(stars))


def seen(home: Home, user: User, movie: str | None = None, *, movie_id: MovieId = None) -> Changed[Rated]:
    """Keep a film out of a user's lists without rating it. For a user of the data, this is a view."""
    return _enter(home, as_text(user), one_movie(movie, movie_id), None)


def _enter(home: Home, user: str, movie: str, stars: float | None) -> Changed[Rated]:
    state, catalogue = home.catalogue([movie.removeprefix("id:")] if movie.startswith("id:") else None)
    position = catalogue.index.resolve(movie)
    film, movie_id = entry_for(catalogue, position), catalogue.index.ids[catalogue.original[position]]
    user, held = home.held(user, _ids_of(catalogue, position))
    editing = Editing(home, state, user := user if held else new_name(user), is_new=not held)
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
            record = editing.edit(change, [movie_id])
            return Changed(Rated, [Rated.of(latest_entries(record)[movie_id])], notes, editing.token())
        except LoadedUserError:  # an `add` has just made that user
            notes.clear()
    events = held.events if held else {}
    before = next(iter(as_entries(events, catalogue)), None)
    if (after := entered(before)) is not before:
        pair, new = (user, after.movie_id or movie_id), [Event(after.rating, after.timestamp)]
        home.store.add(Batch({pair: new}), state.load_id)
        editing.events_before = {pair: events.get(pair, [])}
        editing.events_after = {pair: with_added(events.get(pair, []), new)}
    return Changed(Rated, [Rated.of(after)], notes, editing.token())


def unrate(home: Home, user: User, movie: str | None = None, *, movie_id: MovieId = None) -> Changed[Rated]:
    """Remove a film from a user's record, with any views of it. A row's key removes that row alone."""
    movie = one_movie(movie, movie_id).strip()
    if home.follows and home.server is None:
        moving.collect(home.folder)  # or a later move would bring the film back
    state, catalogue = home.catalogue()
    ids = _ids_of(catalogue, catalogue.index.resolve(movie)) if movie_id is not None else None
    user, held = held_by(home, as_text(user), ids)
    entries, is_one_row = entries_of(home, user, held), movie.startswith(ROW)
    found = _find(user, entries if is_one_row else one_per_film(entries), movie, catalogue, entries)
    movies = {entry.movie_id for entry in found if entry.movie_id}
    gone = {entry for entry in entries if entry in found or (entry.movie_id in movies and not is_one_row)}
    emptied = movies - {entry.movie_id for entry in entries if entry not in gone}

    editing, notes = Editing(home, state, user), [f"Removed from {user}'s films."]
    editing.events_before = {pair: own for pair, own in held.events.items() if pair[1] in emptied}
    if editing.events_before:
        home.store.add(Batch({pair: [] for pair in editing.events_before}), state.load_id)
    if held.is_person:
        among = sorted(movies) if all(entry.movie_id for entry in gone) else None
        editing.edit(lambda old: [entry for entry in old if entry not in gone], among)
    if state.attached and (left := home.store.held(user, sorted(emptied))) and left.events:
        editing.events_after = left.events
        notes = ["Removed what came through Reelgraph. The attached graph's own edge to that film stays."]
    return Changed(Rated, map(Rated.of, found), notes, editing.token())


def match(
    home: Home, user: str, row: str, movie: str | None = None, *, movie_id: MovieId = None
) -> Changed[Rated]:
    """Say which movie a row means, or "none". The row is named by its title, or by its key in `record`."""
    movie, (state, catalogue) = one_movie(movie, movie_id), home.catalogue()
    user, _ = held_by(home, as_text(user), [])
    if (entries := home.store.entries(user)) is None:
        raise home.nobody(user)
    rows = _find(user, entries, as_text(row).strip(), catalogue, entries)
    film = None if movie.strip().lower() == NO_FILM else entry_for(catalogue, catalogue.index.resolve(movie))

    def corrected(entry: Entry) -> Entry:
        if film:
            return replace(entry, chosen=Choice.of(film).text, movie_id=film.movie_id, likely_id=None)
        if (wrong := catalogue.index.ids.find(entry.movie_id or entry.likely_id or "")) is None:
            return entry
        refusal = Choice.of(entry_for(catalogue, wrong), refused=True)
        return replace(entry, chosen=refusal.text, movie_id=None, likely_id=None)

    editing = Editing(home, state, user)
    editing.edit(lambda old: [corrected(entry) if entry in rows else entry for entry in old])
    return Changed(Rated, [Rated.of(corrected(entry)) for entry in rows], [], editing.token())


def rename(home: Home, user: str, name: str) -> Rows[Renamed]:
    """Give a person another name. They keep their ratings."""
    state, name = home.store.state().require_loaded(), new_name(as_text(name))
    user, held = held_by(home, as_text(user), [])
    if not held.is_person:
        raise UsageError(f"{user!r} is the id of a user in the loaded data, which cannot be changed.")
    if name != user:
        if other := namesake(name, set(home.store.people()) - {user}):
            raise name_taken(other)
        home.store.rename(user, name, state.load_id)
    return Rows(Renamed, [Renamed(name, user)])


def forget(home: Home, user: User) -> Rows[Forgotten]:
    """Delete a user and all that they did. A person is deleted from the home's other stores too."""
    user, _ = home.held(as_text(user), [])
    counts = [home.store.forget(user), saving.forget(home.folder, user)]
    if not home.pinned:
        counts += moving.forget_in_others(home.folder, home.server, user)
    entries, notes = next((count for count in counts if count is not None), None), []
    if home.store.state().attached and home.store.held(user, []):
        notes.append(
            f"{user!r} is a node of the attached graph, which Reelgraph never changes. Delete it there."
        )
    if entries is None:
        raise UsageError(notes[0]) if notes else home.nobody(user)
    return Rows(Forgotten, [Forgotten(user, entries)], notes)


def _ids_of(catalogue: Catalogue, movie: int) -> list[str]:
    """Every id that the data has for a film."""
    return [
        catalogue.index.ids[same] for same in np.flatnonzero(catalogue.original == catalogue.original[movie])
    ]


def _find(
    user: str, entries: list[Entry], text: str, catalogue: Catalogue, record: list[Entry]
) -> list[Entry]:
    """The entries for one film: by the name that the person gave it, or else by the catalogue's."""
    found = called(entries, text)
    if len({(entry.label, entry.imdb_id) for entry in found}) > 1:
        keys = dict(zip(record, row_keys(record), strict=True))
        candidates = [Candidate(e.label + (f" tt{e.imdb_id}" if e.imdb_id else ""), keys[e]) for e in found]
        cause = f"{user} has several films called that."
        raise NotFoundError(
            cause, cure="Give the year, the IMDb id or the key:", candidates=candidates, given=text
        )
    if not found and text.startswith(ROW):
        raise NotFoundError(f"That row of {user} has been changed or removed.")
    if not found:
        ids = _ids_of(catalogue, catalogue.index.resolve(text))
        found = [entry for entry in entries if entry.movie_id in ids]
    if not found:
        raise NotFoundError(f"{user} has neither rated nor seen {text}.")
    return found
