"""Numbers, years, dates and IMDb ids, from the cells that people and spreadsheets write them in."""

from __future__ import annotations

import warnings
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa

from loader.cells import Table
from loader.packed import Array

MISSING = ("", "-", "?", "\\n", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "unknown")
DAY = 86_400
EXCEL_1970 = 25_569  # spreadsheets count days from the end of 1899
YEAR_LAST = r"^(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)\b,?(.*)"


def is_missing(text: pd.Series[str]) -> Array:
    """Not for ids or titles, where "NA" means itself."""
    return text.str.lower().isin(MISSING).to_numpy(bool)


def numbers(table: Table, column: str) -> Array:
    """A column as floats, NaN where a cell is missing. Reads "4.5", "4,5", "4½", "4 stars" and "★★★★½"."""
    spellings, rows = table.distinct(column)
    plain = (
        spellings.str.replace(r"^[★⭐*]+☆*", lambda stars: str(len(stars[0].rstrip("☆"))), regex=True)
        .str.replace(r"(?i)\s*(stars?|%)$", "", regex=True)
        .str.replace(r"\s*½", ".5", regex=True)
        .str.normalize("NFKC")  # full-width digits
        .str.replace(",", ".")
        .str.replace("−", "-")
    )
    parsed = _floats(plain)
    wrong = ~np.isfinite(parsed) & ~is_missing(spellings)
    table.refuse(column, wrong[rows], f"the {column} {{}} is not a number")
    return np.asarray(parsed[rows])


def whole_numbers(table: Table, column: str) -> pd.arrays.IntegerArray:
    given = numbers(table, column)
    table.refuse(column, (given % 1 > 0) | (np.abs(given) > 1e9), f"the {column} {{}} is not a whole number")
    return integers(given)


def years(table: Table, column: str) -> pd.Series[int]:
    """A column of years, or of dates of release."""
    text, rows = table.distinct(column)
    found = text.str.replace(r"^(\d)[,. ](\d{3})$", r"\1\2", regex=True).str.extract(r"\b(\d{4})\b")[0]
    wrong = found.isna() & ~is_missing(text) & (text != "0")
    table.refuse(column, wrong.to_numpy(bool)[rows], "{} is not a year of four digits")
    return pd.Series(found.astype("Int32").array.take(rows))


def imdb_ids(table: Table, column: str) -> pd.Series[str]:
    """Seven digits or more, from "tt0114369", "114369" or the film's address."""
    text = table.text(column)
    digits = text.str.extract(r"(?i)^(?:.*\btt)?0*(\d+)(?:\.0|/.*)?$")[0]
    table.refuse(column, digits.isna() & ~is_missing(text), "{} is not an IMDb id, such as tt0114369")
    return digits.mask(digits == "0").str.pad(7, fillchar="0")


def timestamps(table: Table, column: str, day_first: bool | None = None) -> pd.arrays.IntegerArray:
    """A column of dates or times as seconds since 1970. A time with no zone is taken as UTC.

    A column whose dates all fit either the day or the month first is refused, unless `day_first` says which.
    """
    cells = table.columns[column]
    with suppress(pa.ArrowInvalid):
        return integers(_from_counts(cells.cast(pa.float64()).to_numpy(), table, column))
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid):
            return integers(cells.cast(pa.timestamp("ns", zone)).cast(pa.int64()).to_numpy() // 10**9)

    spellings, rows = table.distinct(column)
    missing = is_missing(spellings)
    ungrouped = spellings.mask(
        spellings.str.fullmatch(r"\d{1,3}([,. '’\xa0]\d{3}){2,}"),
        spellings.str.replace(r"\D", "", regex=True),
    )
    counts = _floats(ungrouped.str.replace(",", "."))
    is_date = np.isnan(counts) & ~missing
    dates = _from_dates(_year_first(spellings.where(is_date), rows, table, column, day_first))
    table.refuse(column, (is_date & np.isnan(dates))[rows], "{} is not a date; write it as 2024-01-31")
    return integers(np.where(is_date[rows], dates[rows], _from_counts(counts[rows], table, column)))


def has_day_first(dates: pd.Series[str]) -> bool | None:
    """Whether dates are written as 31/01/2024 or as 1/31/2024; None if they don't show."""
    parts = dates.str.extract(YEAR_LAST).dropna()
    if (parts[2].astype(int) > 12).any():
        return False
    return True if (parts[0].astype(int) > 12).any() else None


def _floats(text: pd.Series[str]) -> Array:
    return np.asarray(pd.to_numeric(text, errors="coerce").to_numpy(np.float64, na_value=np.nan))


def integers(floats: Array) -> pd.arrays.IntegerArray:
    with np.errstate(invalid="ignore"):  # what NaN becomes is hidden by the mask
        return pd.arrays.IntegerArray(floats.astype(np.int64), np.isnan(floats))


def _from_counts(counts: Array, table: Table, column: str) -> Array:
    """Seconds, from numbers whose size shows their unit."""
    table.refuse(column, np.abs(counts) > 1e19, "{} is not a date")
    least, most = np.fmin.reduce(counts, initial=np.inf), np.fmax.reduce(counts, initial=-np.inf)
    if 20_000 < least <= most < 80_000:
        return np.asarray(np.round((counts - EXCEL_1970) * DAY))
    if 1900_00_00 < least <= most < 2100_00_00:
        digits = pd.Series(integers(counts)).astype("string")
        days = since_1970(pd.to_datetime(digits, format="%Y%m%d", errors="coerce", utc=True))
        table.refuse(column, np.isnan(days) & ~np.isnan(counts), "{} is not a date")
        return days
    while most > 1e11:  # milliseconds, or finer
        counts, most = np.where(counts > 1e11, counts / 1000, counts), most / 1000
    return np.asarray(counts)


def _year_first(
    dates: pd.Series[str], rows: Array, table: Table, column: str, day_first: bool | None
) -> pd.Series[str]:
    """Respell 31/01/2024 and 1/31/24 as 2024-01-31, where the column shows which of them it uses."""
    parts = dates.str.extract(YEAR_LAST).dropna()
    if parts.empty:
        return dates
    first, mark, second, year, time = (parts[position] for position in range(5))
    if (shown := has_day_first(dates)) is not None:
        day_first = shown
    elif (mark == ".").all():  # nobody writes the month first with dots
        day_first = True
    elif day_first is None:
        unclear = (first.astype(int) != second.astype(int)) & (mark != ".")
        table.refuse(
            column,
            unclear.reindex(dates.index, fill_value=False).to_numpy(bool)[rows],
            "{} could have the day or the month first; write dates as 2024-01-31",
        )
    month, day = (first, second) if day_first is False else (second, first)
    year = year.mask(year.str.len() == 2, ("19" + year).where(year >= "70", "20" + year))
    respelled = year + "-" + month.str.pad(2, fillchar="0") + "-" + day.str.pad(2, fillchar="0") + time
    return respelled.reindex(dates.index).fillna(dates)


def _from_dates(dates: pd.Series[str]) -> Array:
    seconds = since_1970(pd.to_datetime(dates, format="ISO8601", errors="coerce", utc=True))
    # The lenient parser is slow, and would make up what a date lacks or swap an impossible month.
    wordy = np.isnan(seconds) & dates.str.contains(r"\d\D+\d", na=False).to_numpy(bool)
    wordy &= ~dates.str.match(r"\d{4}\D(1[3-9]|[2-9]\d)", na=False).to_numpy(bool)
    with warnings.catch_warnings(action="ignore"):
        seconds[wordy] = since_1970(pd.to_datetime(dates[wordy], format="mixed", errors="coerce", utc=True))
    return np.where(seconds < -70 * 365 * DAY, np.nan, seconds)


def since_1970(times: pd.Series[pd.Timestamp]) -> Array:
    since = times.dt.tz_localize(None).to_numpy("datetime64[s]") - np.datetime64(0, "s")
    return np.asarray(since / np.timedelta64(1, "s"))
