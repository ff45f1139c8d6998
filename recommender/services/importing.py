"""Laying a person's files of ratings over their record."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING, Any

from loader.core.events import arrival
from recommender.answers.arguments import as_text
from recommender.answers.imports import Import, import_report
from recommender.names import new_name
from recommender.record import matched, merged
from recommender.rows import Changed
from recommender.services.data import Columns
from recommender.services.home import Home
from recommender.services.undoing import Editing

if TYPE_CHECKING:
    from loader.formats.exports.imported import Imported
    from loader.tables.files import File, Location


def import_ratings(
    home: Home,
    source: Location | File | Sequence[Location | File],
    user: str,
    *,
    scale: float | None = None,
    columns: Columns = None,
    encoding: str | None = None,
    seen: bool = False,
) -> Changed[Import]:
    """Add a Letterboxd, IMDb, MovieLens or Trakt export, a typed table, or several, to a person's films.

    With `seen`, the films of a list, such as IMDb's check-ins, count as seen.
    """
    from loader.formats.exports.several import read
    from loader.tables.options import Options

    sources: Any = source if isinstance(source, list | tuple) else [source]
    file = reduce(_joined, read(sources, Options(scale, columns, encoding), seen=seen))
    state, catalogue = home.catalogue()
    user, held = home.held(as_text(user), [])
    # An undated row gets no `sequence`, which would count it as watched just now.
    rows = enumerate(file.entries, arrival())
    matches = matched([replace(row, sequence=at) if row.timestamp else row for at, row in rows], catalogue)
    editing = Editing(home, state, user if held else new_name(user), is_new=not held)
    editing.edit(lambda old: merged(old, [entry for entry, _ in matches]))
    report, notes = import_report(editing.user, file, matches, editing.before, catalogue)
    return Changed(Import, [report], notes, editing.token())


def _joined(one: Imported, other: Imported) -> Imported:
    entries = merged(one.entries, other.entries)
    return replace(
        one,
        format=one.format if other.format in one.format else f"{one.format} and {other.format}",
        entries=entries,
        skipped=one.skipped + other.skipped,
        repeats=one.repeats + other.repeats + len(one.entries) + len(other.entries) - len(entries),
        notes=one.notes + other.notes,
    )
