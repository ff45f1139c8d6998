"""One person's entries: which film each means, and when two of them are the same film."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from loader.entry import NO_FILM, Entry
from loader.matching import Match
from loader.titles import key
from recommender.catalog import Catalog


def entry_for(catalog: Catalog, movie: int) -> Entry:
    """An entry for a film that was picked from the catalogue."""
    index, film = catalog.index, catalog.film(movie)
    ids = index.imdb_ids[movie] or None, index.tmdb_ids[movie] or None
    return Entry(film.title, film.year, *ids, movie_id=film.movie_id)


def matched(entry: Entry, catalog: Catalog) -> tuple[Entry, str]:
    """The entry with its film in this catalogue, and what is doubtful about that."""
    index = catalog.index
    if entry.chosen == NO_FILM:
        return replace(entry, movie_id=None, likely_id=None), ""
    named = index.ids.find(entry.movie_id) if entry.movie_id else None
    if not entry.title and not entry.imdb_id and not entry.tmdb_id:  # a table that gave only ids
        known = Entry(f"id:{entry.movie_id}", chosen=NO_FILM) if named is None else entry_for(catalog, named)
        return replace(known, rating=entry.rating, timestamp=entry.timestamp), ""
    # An id can mean another film in other data, so it stands only while it leads to the same name.
    same_name = named is not None and index.label(named) == (entry.chosen or entry.label)
    if (
        named is not None
        and same_name
        and index.imdb_ids[named] in (entry.imdb_id or index.imdb_ids[named], "")
    ):
        movie, likely, doubt = Match(named)
    elif entry.chosen:
        movie, likely, doubt = index.match(entry.chosen, None, entry.imdb_id, entry.tmdb_id)
    else:
        aliases = [entry.original_title] if entry.original_title else []
        movie, likely, doubt = index.match(entry.title, entry.year, entry.imdb_id, entry.tmdb_id, aliases)
    if movie is None:
        return replace(entry, movie_id=None, likely_id=None if likely is None else index.ids[likely]), doubt
    known = entry_for(catalog, movie)
    if not entry.title:
        entry = replace(entry, title=known.title, year=known.year)
    if not doubt:  # a sure match teaches the entry its IMDb id, which finds the film again in other data
        entry = replace(entry, imdb_id=entry.imdb_id or known.imdb_id)
    return replace(entry, movie_id=known.movie_id, likely_id=None), doubt


def merged(old: Iterable[Entry], new: Iterable[Entry], *, insist: bool = False) -> list[Entry]:
    """Each film once. A rating beats none, then the later one wins, unless the new ones `insist`."""
    record = list(old)
    places: dict[tuple[object, ...], list[int]] = {}
    for at, entry in enumerate(record):
        for mark in _marks(entry):
            places.setdefault(mark, []).append(at)
    for entry in new:
        near = chain.from_iterable(places.get(mark, ()) for mark in _marks(entry))
        at = next((at for at in near if _is_same(record[at], entry)), len(record))
        if at == len(record):
            record.append(entry)
            for mark in _marks(entry):
                places.setdefault(mark, []).append(at)
        elif _wins(entry, record[at], insist):
            # The film stays as it was named, and as the person may have corrected it.
            named = entry if entry.movie_id and not (record[at].movie_id or record[at].chosen) else record[at]
            record[at] = replace(named, rating=entry.rating, timestamp=entry.timestamp)
    return record


def called(entries: Iterable[Entry], text: str) -> list[Entry]:
    """The entries that have this very name, with or without the year, or this IMDb id."""
    wanted = key(text)
    return [
        entry
        for entry in entries
        if wanted in (key(entry.title), key(entry.label)) or text.strip().lower() == f"tt{entry.imdb_id}"
    ]


def _marks(entry: Entry) -> Iterator[tuple[object, ...]]:
    if entry.imdb_id:
        yield "imdb", entry.imdb_id
    if entry.title:
        yield "name", key(entry.title), entry.year
    if entry.movie_id:
        yield "movie", entry.movie_id
    if entry.tmdb_id:
        yield "tmdb", entry.tmdb_id


def _is_same(old: Entry, new: Entry) -> bool:
    """Whether two entries that share a mark are one film, and not namesakes."""
    if old.chosen and old.label == new.label:  # the row that was corrected, imported again
        return True
    if old.movie_id and new.movie_id:
        return old.movie_id == new.movie_id
    return not (old.imdb_id and new.imdb_id) or old.imdb_id == new.imdb_id


def _wins(new: Entry, old: Entry, insist: bool) -> bool:
    if (new.rating is None) != (old.rating is None):
        return old.rating is None
    if new.rating is None:
        return False
    if insist or new.timestamp is None or old.timestamp is None:
        return insist or new.rating != old.rating or old.timestamp is None
    return new.timestamp >= old.timestamp
