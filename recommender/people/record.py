"""One person's entries: which film each means, and when two of them are the same film."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from loader.entry import Entry
from loader.matching import Match
from loader.titles import key
from recommender.catalog import Catalog

_CHOSEN = re.compile(r"(?P<refused>not: )?(?P<label>.*?)(?: tt(?P<imdb_id>\d{7,}))?", re.DOTALL)


def entry_for(catalog: Catalog, movie: int) -> Entry:
    """An entry for a film that was picked from the catalogue."""
    index, film = catalog.index, catalog.film(movie)
    ids = index.imdb_ids[movie] or None, index.tmdb_ids[movie] or None
    # In data without titles a number stands in for one, and movie 300 is not the film "300".
    untitled = film.title == film.movie_id and film.title.isdigit() and not film.year
    return Entry(f"id:{film.title}" if untitled else film.title, film.year, *ids, movie_id=film.movie_id)


def choice_of(film: Entry, *, refused: bool = False) -> str:
    """What `Entry.chosen` holds for a film that the person chose, or said that the entry is not."""
    return "not: " * refused + film.label + (f" tt{film.imdb_id}" if film.imdb_id else "")


def matched(entries: Iterable[Entry], catalog: Catalog) -> list[tuple[Entry, str]]:
    """Each entry with its film in this catalogue, and what is doubtful about that."""
    matches = [_matched(entry, catalog) for entry in entries]
    taken = {entry.movie_id for entry, doubt in matches if entry.movie_id and not doubt}
    # Beside "Mad Max: Fury Road", a row "Mad Max" is another film.
    return [
        (replace(entry, movie_id=None), "") if doubt and entry.movie_id in taken else (entry, doubt)
        for entry, doubt in matches
    ]


def merged(old: list[Entry], new: Iterable[Entry]) -> list[Entry]:
    """An import laid over a record. A row updates the entry that it repeats, and at most one row does."""
    record, places = list(old), defaultdict(list)
    for at, entry in enumerate(old):
        for mark in _marks(entry):
            places[mark].append(at)
    free = set(range(len(old)))
    for entry in new:
        same = [
            at for mark in _marks(entry) for at in places[mark] if at in free and _is_same(old[at], entry)
        ]
        if not same:
            record.append(entry)
            continue
        # Of namesakes, the one that this very row made.
        at = min(same, key=lambda at: (old[at].rating, old[at].timestamp) != (entry.rating, entry.timestamp))
        free.remove(at)
        named = old[at] if old[at].movie_id or old[at].chosen else entry
        rated = entry if _is_newer(entry, old[at]) else old[at]
        record[at] = replace(named, rating=rated.rating, timestamp=rated.timestamp)
    return record


def called(entries: Iterable[Entry], text: str) -> list[Entry]:
    """The entries that have this very name, with or without the year, or this IMDb id."""
    wanted = key(text)
    return [
        entry
        for entry in entries
        if wanted in (key(entry.title or entry.label), key(entry.label))
        or text.strip().lower() == f"tt{entry.imdb_id}"
    ]


def _matched(entry: Entry, catalog: Catalog) -> tuple[Entry, str]:
    index = catalog.index
    if not (entry.title or entry.imdb_id or entry.tmdb_id):  # a table that gave only ids
        movie = index.ids.find(entry.movie_id or "")
        known = Entry(f"id:{entry.movie_id}") if movie is None else entry_for(catalog, movie)
        return replace(known, rating=entry.rating, timestamp=entry.timestamp), ""

    choice = _CHOSEN.fullmatch(entry.chosen) if entry.chosen else None
    chosen = Entry(choice["label"], imdb_id=choice["imdb_id"], movie_id=entry.movie_id) if choice else None
    refused = chosen if choice and choice["refused"] else None
    movie, likely, doubt = _find(entry if refused or not chosen else chosen, catalog)
    found = None if (at := likely if movie is None else movie) is None else entry_for(catalog, at)
    if found is None or (
        refused and (refused.label == found.label or (refused.imdb_id or "") == found.imdb_id)
    ):
        return replace(entry, movie_id=None, likely_id=None), ""
    if movie is None:
        return replace(entry, movie_id=None, likely_id=found.movie_id), doubt
    if not entry.title:
        entry = replace(entry, title=found.title, year=found.year)
    if not doubt and not chosen:  # a sure match teaches the IMDb id, which finds the film in other data
        entry = replace(entry, imdb_id=entry.imdb_id or found.imdb_id)
    return replace(entry, movie_id=found.movie_id, likely_id=None), doubt


def _find(entry: Entry, catalog: Catalog) -> Match:
    only_id = entry.title.removeprefix("id:") if entry.title.startswith("id:") else None
    # An id can mean another film in other data, so it stands only while it leads to the same name.
    if (movie := catalog.index.ids.find(only_id or entry.movie_id or "")) is not None:
        film = entry_for(catalog, movie)
        if film.label == entry.label and _is_same(film, entry):
            return Match(movie)
    aliases = [entry.original_title] if entry.original_title else []
    return catalog.index.match(
        "" if only_id else entry.title, entry.year, entry.imdb_id, entry.tmdb_id, aliases
    )


def _marks(entry: Entry) -> Iterator[tuple[object, ...]]:
    """What two entries for one film share. Not the matched movie: a match can be wrong."""
    if entry.imdb_id:
        yield "imdb", entry.imdb_id
    if entry.tmdb_id:
        yield "tmdb", entry.tmdb_id
    if entry.title:
        yield "name", key(entry.title), entry.year


def _is_same(one: Entry, other: Entry) -> bool:
    """Whether two entries that share a mark are one film, and not namesakes."""
    return not (one.imdb_id and other.imdb_id) or one.imdb_id == other.imdb_id


def _is_newer(new: Entry, old: Entry) -> bool:
    """A rating beats none, and one with a date beats one without; then the later wins."""
    if new.rating is None or old.rating is None:
        return new.rating is not None
    return old.timestamp is None or (new.timestamp is not None and new.timestamp >= old.timestamp)
