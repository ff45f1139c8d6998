"""The result of reading a person's file, with an account of every row that is not in it."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from loader.core.entry import Entry
from loader.core.errors import DataError
from loader.core.messages import Command, Option
from loader.core.packed import Array
from loader.tables import films
from loader.tables.cells import Table

AS_SEEN = Option("seen", True)


class Skip(StrEnum):
    """Why a row is skipped."""

    NOT_FILMS = "not films (series, episodes or games)"
    NOT_SEEN = "only on a list, so not known to be seen"
    MARKED_UNSEEN = "marked as not seen"
    HIDDEN = "hidden rather than rated"
    NAMELESS = "without a title or an id"
    TOTALS = "totals under the table"


@dataclass
class Imported:
    format: str
    scale: float | None = None  # the top of its ratings, where the format fixes it
    entries: list[Entry] = field(default_factory=list)
    skipped: Counter[Skip] = field(default_factory=Counter)  # rows, by cause
    repeats: int = 0  # rows of a film that another row stands for
    notes: list[str] = field(default_factory=list)  # what was assumed or left out

    def skip(self, count: int, cause: Skip) -> None:
        self.skipped.update([cause] * count)

    def without(self, table: Table, unwanted: Array, cause: Skip) -> Table:
        """The table less some rows, which are counted."""
        self.skip(int(unwanted.sum()), cause)
        return table.where(~unwanted)

    def films_only(self, table: Table) -> Table:
        return self.without(table, films.are_not_films(table), Skip.NOT_FILMS)


class OnlyAListError(DataError):
    """The file is sound, but does not say that its films were seen."""


def only_a_list(name: str) -> DataError:
    rank = Command("recommend", Option("among", name))
    cure = "To rank its films, run ", rank, ". If you have seen them all, give ", AS_SEEN, "."
    return OnlyAListError(
        f"{name} is a watchlist or another list, not a record of films seen or rated.", cure=cure
    )
