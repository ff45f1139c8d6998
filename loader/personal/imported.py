"""The result of reading a person's file, with an account of every row that is not in it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from loader.cells import Table
from loader.entry import Entry
from loader.errors import DataError
from loader.packed import Array

K = TypeVar("K", bound=Hashable)

# Why rows are skipped, each worded to follow a number.
NOT_FILMS = "not films (series, episodes or games)"
NOT_SEEN = "only on a list, so not known to be seen"
HIDDEN = "hidden rather than rated"
NAMELESS = "without a title or an id"
TOTALS = "totals under the table"
EARLIER = "earlier entries for the same film"
REPEATED = "repeats of a film in another file of the export"


@dataclass(frozen=True)
class Imported:
    format: str
    entries: list[Entry] = field(default_factory=list)
    skipped: dict[str, int] = field(default_factory=dict)  # rows, by cause
    notes: list[str] = field(default_factory=list)  # what was assumed or left out

    def skip(self, count: int, cause: str) -> None:
        if count:
            self.skipped[cause] = self.skipped.get(cause, 0) + count

    def without(self, table: Table, unwanted: Array, cause: str) -> Table:
        """The table less some rows, which are counted."""
        self.skip(int(unwanted.sum()), cause)
        return table.where(~unwanted)

    def latest(self, entries: Iterable[tuple[K, Entry]]) -> dict[K, Entry]:
        """One entry for each film, of those keyed by film. The others are counted."""
        kept: dict[K, Entry] = {}
        for film, entry in entries:
            self.skip(film in kept, EARLIER)
            if film not in kept or _supersedes(entry, kept[film]):
                kept[film] = entry
        return kept


def _supersedes(entry: Entry, above: Entry) -> bool:
    """A rating wins over merely seen, then the later date, then the later row."""
    if (entry.rating is None) != (above.rating is None):
        return above.rating is None
    return entry.timestamp is None or above.timestamp is None or entry.timestamp >= above.timestamp


def only_a_list(name: str) -> DataError:
    return DataError(
        f"{name} is a watchlist or another list, not a record of films seen or rated. "
        "To rank its films, give it to `recommend --among`."
    )
