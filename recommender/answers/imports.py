"""What people are shown of their own record: the rows of `export`, and the report of an import."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from loader.core.entry import Entry
from loader.core.messages import Command, Message, Option
from recommender.catalogue import Catalogue
from recommender.rows import Rows

if TYPE_CHECKING:
    from loader.formats.exports.imported import Imported

SHOWN = 15  # doubtful matches
LARGEST, ITS_LAST_YEAR = "ml-32m", 2023
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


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
class Doubt:
    row: str  # as the file names it
    film: str  # as the catalogue does
    movie_id: str
    doubt: str
    matched: bool  # if not, the film is only likely, and is left out of the person's lists


class DoubtNote(Message):
    """A note that only puts `Import.doubts` in words."""


@dataclass(frozen=True)
class Import:
    user: str
    format: str
    matched: int
    unmatched: int
    skipped: int
    doubtful: int
    doubts: tuple[Doubt, ...] = field(repr=False)


def import_report(
    user: str, file: Imported, matches: Sequence[tuple[Entry, str]], catalogue: Catalogue
) -> Rows[Import]:
    doubts = [
        Doubt(entry.label, catalogue.index.label(movie), movie_id, doubt, entry.movie_id is not None)
        for entry, doubt in matches
        if doubt and (movie_id := entry.movie_id or entry.likely_id)
        if (movie := catalogue.index.ids.find(movie_id)) is not None
    ]
    unmatched = [entry for entry, _ in matches if not entry.movie_id]
    used = len(matches) - len(unmatched)
    row = Import(
        user, file.format, used, len(unmatched), sum(file.skipped.values()), len(doubts), tuple(doubts)
    )
    notes = [f"Skipped: {count:,} {cause}." for cause, count in file.skipped.items()]
    notes += [*file.notes, *_coverage(used, unmatched, catalogue)]
    return Rows(Import, [row], [*notes, *map(DoubtNote, _doubt_notes(user, doubts))])


def _coverage(used: int, unmatched: Sequence[Entry], catalogue: Catalogue) -> Iterator[str]:
    last, total = catalogue.index.last_year, used + len(unmatched)
    yield f"Recommendations use {used:,} of your {total:,} films. {catalogue.index.last_year_note}".rstrip()
    if unmatched:
        examples = "; ".join(entry.label for entry in unmatched[:3])
        yield f"The rest, such as {examples}, are kept, and are matched again after each load."
        newer = sum(last < (entry.year or 0) <= ITS_LAST_YEAR for entry in unmatched)
        if last < ITS_LAST_YEAR:
            gain = f"it has 87,585 films, to {ITS_LAST_YEAR}"
            gain += f", and {newer:,} of yours are from the years that it adds" if newer else ""
            yield Message(Command("load", LARGEST, Option("replace", True)), f" would cover more: {gain}.")


def _doubt_notes(user: str, doubts: Sequence[Doubt]) -> Iterator[str]:
    if not doubts:
        return
    yield "Worth a look:"
    for doubt in sorted(doubts, key=lambda doubt: doubt.matched)[:SHOWN]:
        verb = "was taken as" if doubt.matched else "is unmatched, but may be"
        yield f"  {doubt.row} {verb} {doubt.film}, id:{doubt.movie_id} ({doubt.doubt})"
    if len(doubts) > SHOWN:
        yield Message(f"  and {len(doubts) - SHOWN:,} more; ", Command("export"), " lists every film's id.")
    example = Command("match", user, doubts[0].row, f"id:{doubts[0].movie_id}")
    yield Message("To confirm or correct one: ", example, ", with the right film, or `none`.")
