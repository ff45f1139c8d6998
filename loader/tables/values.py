"""Numbers, years, IMDb ids and yes or no, from the cells that people and spreadsheets write them in."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from loader.core.packed import Array
from loader.tables.cells import Table

MISSING = ("", "-", "?", "\\n", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "unknown")
YES = ("yes", "y", "true", "x", "✓", "✔", "✅", "like", "liked", "up", "👍")
NO = ("no", "n", "false", "✗", "❌", "dislike", "disliked", "down", "👎")


def is_missing(text: pd.Series[str]) -> Array:
    """Not for ids or titles, where "NA" means itself."""
    return text.str.lower().isin(MISSING).to_numpy(bool)


def numbers(table: Table, column: str) -> Array:
    """A column as floats, NaN where a cell is missing."""
    spellings, rows = table.distinct(column)
    parsed = floats(spellings)
    wrong = ~np.isfinite(parsed) & ~is_missing(spellings)
    table.refuse(column, wrong[rows], f"the {column} {{}} is not a number")
    return np.asarray(parsed[rows])


def floats(text: pd.Series[str]) -> Array:
    """NaN for what is not a number.

    >>> floats(pd.Series(["4,5", "−１", "good"]))
    array([ 4.5, -1. ,  nan])
    """
    if not text.str.isascii().all():
        text = text.str.normalize("NFKC").str.replace("−", "-")
    plain = text.str.replace(",", ".")
    return np.asarray(pd.to_numeric(plain, errors="coerce").to_numpy(np.float64, na_value=np.nan))


def whole_numbers(table: Table, column: str) -> pd.arrays.IntegerArray:
    given = numbers(table, column)
    table.refuse(column, (given % 1 > 0) | (np.abs(given) > 1e9), f"the {column} {{}} is not a whole number")
    return integers(given)


def years(table: Table, column: str) -> pd.Series[int]:
    """A column of years, or of dates of release."""
    text, rows = table.distinct(column)
    found = (
        text.str.normalize("NFKC")
        .str.replace(r"^(\d)[,. ](\d{3})$", r"\1\2", regex=True)
        .str.extract(r"\b(\d{4})\b")[0]
    )
    wrong = found.isna() & ~is_missing(text) & (text != "0")
    table.refuse(column, wrong.to_numpy(bool)[rows], "{} is not a year of four digits")
    return pd.Series(found.astype("Int32").array.take(rows))


def imdb_ids(table: Table, column: str) -> pd.Series[str]:
    """Seven digits or more, from "tt0114369", "114369" or the film's address."""
    text = table.text(column)
    digits = text.str.extract(r"(?i)^(?:.*\btt)?0*(\d+)(?:\.0|/.*)?$")[0]
    table.refuse(column, digits.isna() & ~is_missing(text), "{} is not an IMDb id, such as tt0114369")
    return digits.mask(digits == "0").str.pad(7, fillchar="0")


def integers(floats: Array) -> pd.arrays.IntegerArray:
    with np.errstate(invalid="ignore"):  # what NaN becomes is hidden by the mask
        return pd.arrays.IntegerArray(floats.astype(np.int64), np.isnan(floats))


def as_list(column: Any) -> list[Any]:
    """A NumPy or pandas column as Python values, with None for what is missing."""
    plain = column if isinstance(column, np.ndarray) else column.to_numpy(object, na_value=None)
    return list(plain.tolist())


def since_1970(times: pd.Series[pd.Timestamp]) -> Array:
    since = times.dt.tz_localize(None).to_numpy("datetime64[s]") - np.datetime64(0, "s")
    return np.asarray(since / np.timedelta64(1, "s"))
