"""Letterboxd's export: ratings.csv, diary.csv and watched.csv, together or alone."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from pathlib import PurePath

from loader.core.entry import Entry
from loader.core.errors import DataError
from loader.core.precedence import winning_entries
from loader.formats.exports import columns
from loader.formats.exports.imported import Imported, only_a_list
from loader.tables import films, ratings
from loader.tables.cells import Table
from loader.tables.headings import scale_in
from loader.tables.seen import is_watchlist
from loader.titles.identity import film_numbers

FILES = ("ratings.csv", "diary.csv", "watched.csv")  # where they disagree, the first wins
SET_ASIDE = ("deleted", "orphaned", "likes")  # folders whose files have the same columns as those
OTHERS = ("watchlist.csv", "reviews.csv", "comments.csv", "profile.csv", "lists", *SET_ASIDE)  # of an export

Row = tuple[Entry, str]  # with the film's address, if that is known


def fits(table: Table) -> bool:
    return "uri" in table


def read(tables: Sequence[Table], *, seen: bool = False) -> Imported:
    """`tables` are in the order of FILES. With `seen`, a watchlist counts as seen."""
    result = Imported("Letterboxd", scale=5)
    files = [_rows(table, result, seen) for table in tables]
    kept: dict[Hashable, Entry] = {}
    for rows, keys in zip(files, _films(files), strict=True):
        winners = winning_entries([entry for entry, _ in rows], keys)
        for film, entry in zip(dict.fromkeys(keys), winners, strict=True):
            if film not in kept or (kept[film].rating is None and entry.rating is not None):
                kept[film] = entry
    result.entries.extend(kept.values())
    result.repeats = sum(map(len, files)) - len(kept)
    return result


def _rows(table: Table, result: Imported, seen: bool) -> list[Row]:
    if "rating" not in table and is_watchlist(table.name) and not seen:
        raise only_a_list(table.name)
    if (folder := PurePath(table.name).parent.name) in SET_ASIDE:
        raise DataError(f"{table.name} is under {folder}/, which does not count. Import the whole export.")
    table = films.with_roles(table, holds_ids=lambda _: False)
    table.require(*films.KEYS)
    is_diary = "watched" in table  # whose addresses are those of its entries, not of films
    table = columns.with_a_film(table.only(*columns.READ, *[] if is_diary else ["uri"]), result)
    top = scale_in(table.heading("rating")) if "rating" in table else None  # its import form has "Rating10"
    entries = columns.entries(table, ratings.out_of(table, top or 5), result)
    return list(zip(entries, table.text("uri"), strict=True))


def _films(files: Sequence[list[Row]]) -> list[list[Hashable]]:
    """A key for the film of each row. Two addresses in one file are two films, whatever their names."""
    all_numbers = iter(film_numbers([entry.identity for rows in files for entry, _ in rows]))
    numbered = [[(next(all_numbers), address) for _, address in rows] for rows in files]
    first: dict[int, str] = {}  # a row with no address is taken for the first of its namesakes
    shared: set[int] = set()
    for rows in numbered:
        addresses = defaultdict(set)
        for number, address in rows:
            if address:
                addresses[number].add(address)
                first.setdefault(number, address)
        shared |= {number for number, found in addresses.items() if len(found) > 1}
    return [
        [(number, address or first[number]) if number in shared else number for number, address in rows]
        for rows in numbered
    ]
