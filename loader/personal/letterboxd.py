"""Letterboxd's export: ratings.csv, diary.csv and watched.csv, together or alone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from loader.cells import Table
from loader.entry import Entry
from loader.errors import DataError
from loader.personal import columns, dates
from loader.personal.imported import REPEATED, Imported, only_a_list

FILES = ("ratings.csv", "diary.csv", "watched.csv")  # where they disagree, the first wins
SET_ASIDE = ("deleted", "orphaned", "likes")  # folders whose files have the same columns as those

Name = tuple[str, int | None]
Row = tuple[Entry, str]  # with the film's address, if that is known


def fits(table: Table) -> bool:
    return "uri" in table


def read(tables: Sequence[Table]) -> Imported:
    """`tables` are in the order of FILES."""
    result = Imported("Letterboxd")
    files = [_rows(table, result) for table in tables]
    namesakes = _namesakes(files)

    def film(entry: Entry, address: str) -> tuple[Name, str]:
        name = _name(entry)
        return name, (address or namesakes[name]) if name in namesakes else ""

    kept: dict[tuple[Name, str], Entry] = {}
    for rows in files:
        for key, entry in result.latest((film(*row), row[0]) for row in rows).items():
            result.skip(key in kept, REPEATED)
            if key not in kept or (kept[key].rating is None and entry.rating is not None):
                kept[key] = entry
    result.entries.extend(kept.values())
    return result


def _rows(table: Table, result: Imported) -> list[Row]:
    if "rating" not in table and columns.is_watchlist(table.name):
        raise only_a_list(table.name)
    if (folder := PurePath(table.name).parent.name) in SET_ASIDE:
        raise DataError(f"{table.name} is under {folder}/, which does not count. Import the whole export.")
    table = columns.named(columns.renamed(table, table.require("title", "name"), "title"), result)
    if "watched" not in table:
        return list(zip(columns.entries(table, columns.stars(table), result), table.text("uri"), strict=True))
    # A diary is dated by the viewing, and its addresses are those of its entries, not of films.
    logged = columns.entries(table, columns.stars(table), result)
    watched = dates.read(table, "watched", result.notes)
    return [
        (replace(entry, timestamp=when or entry.timestamp), "")
        for entry, when in zip(logged, watched, strict=True)
    ]


def _namesakes(files: Sequence[list[Row]]) -> dict[Name, str]:
    """The titles and years that several films share, each with the address that a diary entry gets."""
    shared: dict[Name, str] = {}
    first: dict[Name, str] = {}
    for rows in files:
        addresses = defaultdict(set)
        for entry, address in rows:
            if address:
                addresses[_name(entry)].add(address)
                first.setdefault(_name(entry), address)
        shared |= {name: first[name] for name, found in addresses.items() if len(found) > 1}
    return shared


def _name(entry: Entry) -> Name:
    return entry.title.casefold(), entry.year
