"""The entries that the rows of a person's table make, in any format."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from loader.core.entry import Entry
from loader.core.packed import Array
from loader.core.precedence import winning_entries
from loader.formats.exports.imported import Imported, Skip
from loader.tables import dates, films, ratings
from loader.tables.cells import Table
from loader.tables.headings import plain
from loader.tables.reader import describe
from loader.titles.identity import film_numbers

READ = (*films.COLUMNS, "rating", *dates.COLUMNS)  # in every format


def has_headings(table: Table, *headings: str) -> bool:
    """Formats are told apart by their very headings."""
    return set(map(plain, headings)) <= set(map(plain, table.header))


def with_a_film(table: Table, result: Imported) -> Table:
    """The rows that say which film they mean."""
    table = result.without(table, _is_total(table), Skip.TOTALS)
    return result.without(table, films.are_nameless(table), Skip.NAMELESS)


def entries(table: Table, rated: ratings.Stars, result: Imported) -> list[Entry]:
    """An entry for each row. The result is told how the table was read."""
    if not table:
        return []
    result.notes.append(describe(table, rated.scale))
    seconds = dates.read(table, result.notes)
    times = [None] * len(table) if seconds is None else seconds.tolist()
    return [
        replace(film, rating=None if pd.isna(stars) else stars, timestamp=None if pd.isna(when) else when)
        for film, stars, when in zip(films.entries(table), rated.stars.tolist(), times, strict=True)
    ]


def one_each(found: Sequence[Entry], result: Imported) -> list[Entry]:
    """The entry that wins for each film. The others are counted."""
    numbers = film_numbers([entry.identity for entry in found])
    kept = winning_entries(found, [e.movie_id or number for e, number in zip(found, numbers, strict=True)])
    result.repeats += len(found) - len(kept)
    return kept


def _is_total(table: Table) -> Array:
    """A spreadsheet's last row may sum up the others. It has a label, and nothing else that a film has."""
    total = np.zeros(len(table), bool)
    if len(table) > 1:
        cells = (table.text(c).iloc[-1] for c in ("movie_id", "imdb_id", "title", "uri", *dates.COLUMNS))
        total[-1] = bool(re.fullmatch(r"(?i)(grand )?total:?|average:?", "".join(cells)))
    return total
