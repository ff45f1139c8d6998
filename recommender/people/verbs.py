"""Changing a person's record. Each change is one transaction, so it is whole or absent."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import TYPE_CHECKING

from loader.entry import NO_FILM, Entry
from loader.errors import NotFoundError, UsageError
from recommender.catalog import Catalog
from recommender.home import Home
from recommender.people.record import called, entry_for, matched, merged
from recommender.people.report import Import, Rated, import_report
from recommender.rows import Rows

if TYPE_CHECKING:
    from loader.personal import Imported

LONGEST_NAME = 100


def import_entries(home: Home, user: str, file: Imported) -> Rows[Import]:
    load_id, catalog = home.catalog()
    matches = [matched(entry, catalog) for entry in file.entries]
    new = [entry for entry, _ in matches]
    corrected: dict[str, Entry] = {}

    def change(old: list[Entry]) -> list[Entry]:
        corrected.update({entry.label: entry for entry in old if entry.chosen})
        return merged(old, new)

    home.store.edit(_checked(user), load_id, change)
    matches = [
        (corrected[entry.label], "") if entry.label in corrected else (entry, doubt)
        for entry, doubt in matches
    ]
    return import_report(user, file, matches, catalog)


def rate(home: Home, user: str, movie: str, stars: float | None) -> Rows[Rated]:
    """With no stars, the film is only marked as seen."""
    if stars is not None and not 0.5 <= stars <= 5:
        raise UsageError("A rating is from 0.5 to 5 stars.")
    load_id, catalog = home.catalog()
    film = entry_for(catalog, catalog.index.resolve(movie))
    entry = replace(film, rating=None if stars is None else float(stars), timestamp=int(time.time()))
    record = home.store.edit(_checked(user), load_id, lambda old: merged(old, [entry], insist=True))
    return Rows(Rated, [Rated.of(own) for own in record if own.movie_id == film.movie_id])


def unrate(home: Home, user: str, movie: str) -> Rows[Rated]:
    load_id, catalog = home.catalog()
    gone = _find(user, entries_of(home, user), movie, catalog)
    home.store.edit(user, load_id, lambda old: [entry for entry in old if entry not in gone])
    return Rows(Rated, map(Rated.of, gone), [f"Removed {gone[0].label} from {user}'s films."])


def match(home: Home, user: str, row: str, movie: str) -> Rows[Rated]:
    load_id, catalog = home.catalog()
    wrong = _find(user, entries_of(home, user), row, catalog)
    if movie.strip().lower() == NO_FILM:
        film, chosen = Entry(""), NO_FILM
    else:
        film = entry_for(catalog, catalog.index.resolve(movie))
        chosen = film.label

    def corrected(entry: Entry) -> Entry:
        ids = {"movie_id": film.movie_id, "imdb_id": film.imdb_id, "tmdb_id": film.tmdb_id}
        return replace(entry, chosen=chosen, likely_id=None, **ids)  # type: ignore[arg-type]

    home.store.edit(
        user, load_id, lambda old: [corrected(entry) if entry in wrong else entry for entry in old]
    )
    return Rows(Rated, [Rated.of(corrected(entry)) for entry in wrong])


def export(home: Home, user: str) -> Rows[Rated]:
    entries = sorted(
        entries_of(home, user), key=lambda entry: (entry.timestamp or 0, entry.label, entry.imdb_id or "")
    )
    return Rows(Rated, map(Rated.of, entries))


def entries_of(home: Home, user: str) -> list[Entry]:
    entries = home.store.entries(user)
    if entries is None:
        raise no_person(user)
    return entries


def no_person(user: str) -> NotFoundError:
    return NotFoundError(f"Nobody called {user!r} has imported or rated anything here.")


def _find(user: str, entries: list[Entry], text: str, catalog: Catalog) -> list[Entry]:
    """The person's entries for one film: by the name that they gave it, or else by the catalogue's."""
    found = called(entries, text)
    if len({(entry.label, entry.imdb_id) for entry in found}) > 1:
        names = "; ".join(entry.label + (f" tt{entry.imdb_id}" if entry.imdb_id else "") for entry in found)
        raise NotFoundError(f"{user} has several films called that: {names}. Give the year or the IMDb id.")
    movies = (
        {entry.movie_id for entry in found} - {None}
        if found
        else {catalog.index.ids[catalog.index.resolve(text)]}
    )
    found = found or [entry for entry in entries if entry.movie_id in movies]
    if not found:
        raise NotFoundError(f"{user} has neither rated nor seen {text}.")
    return found


def _checked(user: str) -> str:
    if not 0 < len(user) <= LONGEST_NAME or user != user.strip() or not user.isprintable():
        raise UsageError(f"A name is 1 to {LONGEST_NAME} printable characters, with no space at either end.")
    return user
