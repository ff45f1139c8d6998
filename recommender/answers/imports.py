"""The report of an import: what was matched, and what it changed in whose record."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from loader.core.entry import Entry
from loader.core.messages import Command, Message, Option
from loader.core.notes import counted, some
from loader.core.precedence import latest_entries
from recommender.answers.reasons import called
from recommender.answers.records import doubt_about, film_in
from recommender.catalogue import Catalogue
from recommender.record import laid_over, row_keys

if TYPE_CHECKING:
    from loader.formats.exports.imported import Imported

SHOWN = 15  # films in one note
LARGEST, ITS_LAST_YEAR = "ml-32m", 2023


@dataclass(frozen=True)
class Doubt:
    row: str  # as the file names it
    film: str  # as the catalogue does
    movie_id: str
    doubt: str
    matched: bool  # if not, the film is only likely, and is left out of the person's lists


@dataclass(frozen=True)
class Effect:
    """What one film of the file did to the record. It was "kept" if the record's other rating won."""

    row: str  # its key in the record
    label: str
    effect: Literal["added", "replaced", "kept", "unchanged"]
    in_record: float | None  # the stars before the import
    in_file: float | None


class DetailNote(Message):
    """A note that only puts the row's counts, `doubts` or `effects` in words."""


@dataclass(frozen=True)
class Import:
    user: str
    format: str
    matched: int
    unmatched: int
    skipped: int
    doubtful: int
    added: int
    replaced: int
    kept: int
    doubts: tuple[Doubt, ...] = field(repr=False)
    effects: tuple[Effect, ...] = field(repr=False)


def import_report(
    user: str, file: Imported, matches: Sequence[tuple[Entry, str]], old: list[Entry], catalogue: Catalogue
) -> tuple[Import, list[str]]:
    """`old` is the record that the file's rows were laid over."""
    record, places = laid_over(old, [row for row, _ in matches])
    at_place = dict(zip(places, matches, strict=True))
    doubts = [
        Doubt(entry.label, film.label, film.movie_id, doubt, entry.movie_id is not None)
        for entry, match in ((record[at], match) for at, match in at_place.items())
        if not entry.chosen and (doubt := doubt_about(entry, *match)) and (film := film_in(entry, catalogue))
    ]
    effects = list(_effects(old, record, {at: row for at, (row, _) in at_place.items()}))
    added, replaced, kept = (
        [e for e in effects if e.effect == kind] for kind in ("added", "replaced", "kept")
    )
    unmatched = [record[at] for at in at_place if not record[at].movie_id]
    used = len(at_place) - len(unmatched)
    counts = used, len(unmatched), file.skipped.total(), len(doubts), len(added), len(replaced), len(kept)

    notes = [f"Skipped rows, {cause}: {count:,}." for cause, count in file.skipped.items()]
    if file.repeats:
        notes.append(f"Rows that repeat a film, which counts once: {file.repeats:,}.")
    details = [
        *_changes(called(user, None), added, replaced, kept, is_first=not old),
        *_coverage(used, unmatched, catalogue),
    ]
    notes += [*file.notes, *map(DetailNote, details), *_more_data(unmatched, catalogue)]
    notes += map(DetailNote, _doubt_notes(user, doubts))
    return Import(user, file.format, *counts, tuple(doubts), tuple(effects)), notes


def _effects(old: list[Entry], record: list[Entry], rows: dict[int, Entry]) -> Iterator[Effect]:
    """`rows` has the file's row for each place in the record."""
    before, after, keys = latest_entries(old), latest_entries(record), row_keys(record)
    for at, row in rows.items():
        entry = record[at]
        was = before.get(entry.movie_id or "") or (old[at] if at < len(old) else None)
        stars = after.get(entry.movie_id or "", entry).rating
        if was is None:
            yield Effect(keys[at], entry.label, "added", None, row.rating)
        elif stars != was.rating:
            yield Effect(keys[at], entry.label, "replaced", was.rating, stars)
        else:
            yield Effect(
                keys[at],
                entry.label,
                "unchanged" if row.rating in (None, stars) else "kept",
                stars,
                row.rating,
            )


def _changes(
    user: str, added: list[Effect], replaced: list[Effect], kept: list[Effect], *, is_first: bool
) -> Iterator[str]:
    if is_first:
        yield f"The record of {user} begins with {counted(len(added), 'film')}."
        return
    if added:
        films = some([each.label for each in added], SHOWN)
        yield f"Added to the record of {user}, which brings back any that were removed: {films}."
    if replaced:
        films = some(
            [f"{each.label}, {_stars(each.in_record)} → {each.in_file:g}" for each in replaced], SHOWN
        )
        yield f"Stars replaced in the record of {user}: {films}."
    if kept:
        films = some([f"{each.label}, {each.in_record:g} and not {each.in_file:g}" for each in kept], SHOWN)
        yield f"Stars kept in the record of {user}, as the file's are not later: {films}."
    if not (added or replaced or kept):
        yield f"The record of {user} had all of this already."


def _stars(rating: float | None) -> str:
    return "seen" if rating is None else f"{rating:g}"


def _coverage(used: int, unmatched: Sequence[Entry], catalogue: Catalogue) -> Iterator[str]:
    total = used + len(unmatched)
    use = (
        f"use {used:,} of your {total:,} films"
        if total > 1
        else f"{'use' if used else 'cannot use'} your film"
    )
    yield f"Recommendations {use}. {catalogue.index.last_year_note}".rstrip()
    if unmatched:
        yield f"Kept, and matched again after each load: {some([entry.label for entry in unmatched])}."


def _more_data(unmatched: Sequence[Entry], catalogue: Catalogue) -> Iterator[str]:
    if unmatched and (last := catalogue.index.last_year) < ITS_LAST_YEAR:
        gain = f"it has 87,585 films, to {ITS_LAST_YEAR}"
        if newer := sum(last < (entry.year or 0) <= ITS_LAST_YEAR for entry in unmatched):
            gain += f", and the years that it adds have {newer:,} of yours"
        yield Message(Command("load", LARGEST, Option("replace", True)), f" would cover more: {gain}.")


def _doubt_notes(user: str, doubts: Sequence[Doubt]) -> Iterator[str]:
    if not doubts:
        return
    yield "Worth a look:"
    for doubt in sorted(doubts, key=lambda doubt: doubt.matched)[:SHOWN]:
        verb = "was taken as" if doubt.matched else "is unmatched, but may be"
        yield f"  {doubt.row} {verb} {doubt.film}, id:{doubt.movie_id} ({doubt.doubt})"
    if len(doubts) > SHOWN:
        yield Message(f"  and {len(doubts) - SHOWN:,} more; ", Command("record", user), " lists them all.")
    example = Command("match", user, doubts[0].row, f"id:{doubts[0].movie_id}")
    yield Message("To confirm or correct one: ", example, ", with the right film, or `none`.")
