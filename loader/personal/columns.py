"""The columns that people's files have, and the entries that their rows make."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from loader import ratings, typed, values
from loader.cells import Table
from loader.entry import Entry
from loader.packed import Array
from loader.personal import dates
from loader.personal.imported import NAMELESS, TOTALS, Imported
from loader.table import HEADINGS as LOADED

HEADINGS: typed.Headings = {
    "title": LOADED["title"],
    "year": LOADED["year"],
    "rating": [
        *("you rated", *LOADED["rating"], "my score", "your score", "my stars"),
        *(
            f"{word} {of} {top}"
            for word in ("rating", "score")
            for of in ("", "out of")
            for top in (5, 10, 100)
        ),
    ],
    "timestamp": [*LOADED["timestamp"], "watched on", "date seen", "seen on", "created"],
    "imdb_id": [*LOADED["imdb_id"], "imdb url", "imdb link"],
    "name": ["name"],
    "original_title": ["original title"],
    **{column: LOADED[column] for column in ("user", "movie", "movie_id", "tmdb_id")},
    # These belong to one format each, and so tell the formats apart.
    "chosen": ["chosen"],
    "rated_at": ["rated at"],
    "uri": ["letterboxd uri"],
    "watched": ["watched date"],
    "const": ["const"],
    "yours": ["your rating", "you rated"],
    "kind": ["title type"],
    "released": ["release date"],
    "average": ["average rating"],
    "position": ["position"],
    "description": ["description"],
    "url": ["url"],
}


def is_watchlist(name: str) -> bool:
    """Only its name tells a watchlist from a list of films seen."""
    return bool(re.search(r"(?i)(watch|wish)[ _-]?list|(?<![a-z])to[ _-]?watch", PurePath(name).name))


def is_unrated(table: Table) -> Array:
    return values.is_missing(table.text("rating"))


def renamed(table: Table, old: str, new: str) -> Table:
    columns = {new if name == old else name: cells for name, cells in table.columns.items() if name != new}
    return replace(table, columns=columns)


def named(table: Table, result: Imported) -> Table:
    """The rows that say which film they mean."""
    table = result.without(table, _is_total(table), TOTALS)
    nameless = (table.text("title") == "").to_numpy(bool)
    for column in ("movie_id", "imdb_id", "tmdb_id"):
        text = table.text(column)
        nameless = nameless & (
            (text == "").to_numpy(bool) if column == "movie_id" else values.is_missing(text)
        )
    return result.without(table, nameless, NAMELESS)


def stars(table: Table, out_of: float = ratings.BEST) -> Array:
    """The ratings of a format whose scale is fixed; NaN where there is none."""
    if "rating" not in table or not table:
        return np.full(len(table), np.nan)
    step = out_of / ratings.BEST
    given = values.numbers(table, "rating")
    off = (given < ratings.WORST * step) | (given > out_of)
    table.refuse("rating", off, f"the rating {{}} is off the scale of {ratings.WORST * step:g} to {out_of:g}")
    return given / step


def entries(table: Table, rating: Array, result: Imported) -> list[Entry]:
    """An entry for each row, with all that the formats spell alike."""
    if not table:
        return []
    fields: dict[str, Sequence[Any]] = {
        "title": list(map(_spaced, table.text("title"))),
        "original_title": [_spaced(title) or None for title in table.text("original_title")],
        "rating": _or_none(rating),
        "timestamp": dates.read(table, "timestamp", result.notes),
    }
    if "year" in table:
        fields["year"] = _or_none(values.years(table, "year"))
    if "imdb_id" in table:
        fields["imdb_id"] = _or_none(values.imdb_ids(table, "imdb_id"))
    if "tmdb_id" in table:
        fields["tmdb_id"] = _or_none(values.whole_numbers(table, "tmdb_id").astype("string"))
    return [Entry(**dict(zip(fields, row, strict=True))) for row in zip(*fields.values(), strict=True)]


def one_each(found: Sequence[Entry], result: Imported) -> list[Entry]:
    """One entry for each film, going by the surest name that an entry has for it."""

    def film(entry: Entry) -> tuple[object, ...]:
        ids = [("movie", entry.movie_id), ("imdb", entry.imdb_id), ("tmdb", entry.tmdb_id)]
        return next((known for known in ids if known[1]), (entry.title.casefold(), entry.year))

    return list(result.latest((film(entry), entry) for entry in found).values())


def _is_total(table: Table) -> Array:
    """A spreadsheet's last row may sum up the others. It has a label, and nothing else that a film has."""
    total = np.zeros(len(table), bool)
    if len(table) > 1:
        cells = (
            table.text(column).iloc[-1] for column in ("movie_id", "imdb_id", "title", "timestamp", "uri")
        )
        total[-1] = bool(re.fullmatch(r"(?i)(grand )?total:?|average:?", "".join(cells)))
    return total


def _spaced(title: str) -> str:
    return " ".join(title.split())


def _or_none(column: Any) -> list[Any]:
    return [None if pd.isna(value) else value for value in column.tolist()]
