"""A movies table's own columns, such as `price` or `available`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd

from loader.core.properties import Properties, column_key, flag
from loader.core.schema import MOVIE_COLUMNS
from loader.tables import values
from loader.tables.cells import Table

MOST_COLUMNS = 200
LONGEST_NAME = 100
RESERVED = {*map(column_key, MOVIE_COLUMNS), "reelgraph"}
NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+|,\d\d?)?")  # "007" and "1,500" stay as they were typed


def columns(table: Table) -> dict[int, str]:
    """The columns that have a heading and are not otherwise read, by position, with their names."""
    read = {at for column in table.columns for at in table.positions[column]}
    read -= {*table.positions["year"]} if has_release_dates(table) else set()
    found: dict[str, int] = {}
    for at, heading in enumerate(table.header):
        nameless = re.fullmatch(r"column \d+|Unnamed: \d+", heading) or not column_key(heading)
        if not (at in read or nameless or column_key(heading) in RESERVED or len(heading) > LONGEST_NAME):
            found.setdefault(_name(heading), at)
    return {at: name for name, at in found.items()} if len(found) <= MOST_COLUMNS else {}


def has_release_dates(table: Table) -> bool:
    """Whether the column that gives the year says more than that."""
    return "year" in table and bool(table.text("year").str.contains(r"\d\D+\d+\D+\d").any())


def read(table: Table, names: Mapping[int, str], ids: pd.Series[str], found: Properties) -> None:
    """Add each movie's cells to `found`, as text. An empty cell says nothing, and the first one holds."""
    movies = ids.tolist()
    for at, name in names.items():
        for movie, cell in zip(movies, table.cells_at(at).to_pylist(), strict=True):
            if text := cell.strip():
                found.setdefault(movie, {}).setdefault(name, text)


def typed(cells: Properties, examples: Mapping[str, Any] = {}) -> Properties:
    """A column becomes flags or numbers if all its cells are such.

    `examples` has a value of each column that is already stored. One of those keeps its name, and text stays.
    """
    spellings = {column_key(name): name for name in examples}
    by_column: dict[str, dict[str, str]] = defaultdict(dict)
    for movie, own in cells.items():
        for name, text in own.items():
            by_column[spellings.setdefault(column_key(name), name)][movie] = text
    properties: Properties = defaultdict(dict)
    for name, texts in by_column.items():
        given = {movie: text for movie, text in texts.items() if text.lower() not in values.MISSING}
        known = type(examples.get(name))
        convert = None if known is str else _converter(list(given.values()), known is bool)
        for movie, text in (given if convert else texts).items():
            properties[movie][name] = convert(text) if convert else text
    return dict(properties)


def _converter(texts: Sequence[str], is_flag: bool) -> Callable[[str], Any] | None:
    """A lone "no" may be Norway, unless the column is known to hold flags."""
    if all(flag(text) is not None for text in texts) and (is_flag or {*map(str.lower, texts)} != {"no"}):
        return flag
    return _number if all(map(NUMBER.fullmatch, texts)) else None


def _number(text: str) -> float:
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() else number


def _name(heading: str) -> str:
    """
    >>> _name("Price (EUR)"), _name("ageLimit")
    ('price_eur', 'age_limit')
    """
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", heading)).strip("_").lower()
