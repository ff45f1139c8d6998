"""What people are shown of their own record: the rows of `export` and of `record`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from loader.core.entry import Entry
from loader.core.precedence import latest_entries
from loader.titles.names import Names
from loader.titles.search import fits
from recommender.catalogue import Catalogue, Film
from recommender.record import matched, row_keys

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

Standing = Literal["matched", "doubtful", "unmatched"]  # a doubtful row's film may be wrong, or only likely


@dataclass(frozen=True)
class Rated:
    movie_id: str | None  # None where the loaded data has no such film
    title: str
    year: int | None
    imdb_id: str | None
    rating: float | None  # None for a film that was seen but not rated
    rated_at: str | None
    tmdb_id: str | None
    original_title: str | None
    chosen: str | None  # the film that `match` said this is
    views: int = field(default=0, repr=False)
    viewed_at: tuple[str, ...] = field(default=(), repr=False)  # of those that have a time

    @classmethod
    def of(cls, entry: Entry, views: Sequence[int | None] = ()) -> Rated:
        return cls(
            entry.movie_id,
            entry.title,
            entry.year,
            entry.imdb_id and f"tt{entry.imdb_id}",
            entry.rating,
            None if entry.timestamp is None else _in_iso(entry.timestamp),
            entry.tmdb_id,
            entry.original_title,
            entry.chosen,
            len(views),
            tuple(map(_in_iso, sorted(time for time in views if time is not None))),
        )


def _in_iso(seconds: int) -> str:
    return (EPOCH + timedelta(seconds=seconds)).isoformat().replace("+00:00", "Z")


@dataclass(frozen=True)
class RecordRow:
    row: str  # its key, for `match` and `unrate`
    title: str
    year: int | None
    rating: float | None
    rated_at: str | None
    standing: Standing
    movie_id: str | None
    film: str | None  # the title and year of that movie, or of the likely one
    doubt: str | None
    likely_id: str | None = field(repr=False)
    outranked: bool = field(repr=False)  # whether another row has the same film, and counts for it


def record_rows(entries: list[Entry], catalogue: Catalogue) -> Iterator[RecordRow]:
    latest, films = latest_entries(entries), [film_in(entry, catalogue) for entry in entries]
    # Matching again is what takes the time, and an IMDb id leaves no doubt.
    unsure = [
        e for e, film in zip(entries, films, strict=True) if not film or film.imdb_id != f"tt{e.imdb_id}"
    ]
    doubts = {
        entry: doubt_about(entry, *match)
        for entry, match in zip(unsure, matched(unsure, catalogue), strict=True)
    }
    for entry, key, film in zip(entries, row_keys(entries), films, strict=True):
        doubt = doubts.get(entry)
        yield RecordRow(
            key,
            entry.title or replace(entry, year=None).label,
            entry.year,
            entry.rating,
            None if entry.timestamp is None else _in_iso(entry.timestamp),
            "doubtful" if doubt else "matched" if entry.movie_id else "unmatched",
            entry.movie_id,
            film.label if film else None,
            doubt,
            entry.likely_id,
            outranked=latest.get(entry.movie_id or "", entry) is not entry,
        )


def doubt_about(entry: Entry, match: Entry, doubt: str) -> str | None:
    """Why a stored entry's film may be wrong, given how its row would be matched now."""
    if (entry.movie_id, entry.likely_id) == (match.movie_id, match.likely_id) and doubt:
        return doubt
    return "the titles are alike" if entry.likely_id else None


def film_in(entry: Entry, catalogue: Catalogue) -> Film | None:
    """The entry's film, or its likely one."""
    movie = catalogue.position(entry.movie_id or entry.likely_id or "")
    return None if movie is None else catalogue.film(movie)


def fitting(rows: list[RecordRow], entries: list[Entry], catalogue: Catalogue, text: str) -> list[RecordRow]:
    """The rows that `search` would find by these words: by their own names and year, or by their film's."""
    others = [list(filter(None, (row.film, e.original_title))) for row, e in zip(rows, entries, strict=True)]
    names, index = Names.build([entry.label for entry in entries], others), catalogue.index
    films = {
        movie for found in fits(index.names, text, False) for movie in catalogue.original[found].tolist()
    }
    movies = catalogue.positions(row.movie_id or "" for row in rows).tolist()
    places = {at for at, movie in enumerate(movies) if movie in films}
    places.update(at for found in fits(names, text, not places) for at in found.tolist())
    return [rows[at] for at in sorted(places)]
