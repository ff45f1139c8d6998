"""Columns that say whether a row's film was seen at all."""

from __future__ import annotations

import re
from pathlib import PurePath

import numpy as np
import pandas as pd

from loader.core.packed import Array
from loader.tables import ratings, values
from loader.tables.cells import Table

COLUMNS = ("seen", "unseen")
SEEN_WORDS = (*values.YES, "seen", "watched", "rewatched", "done", "completed", "finished")
UNSEEN_WORDS = (
    *(*values.NO, "unseen", "unwatched", "not seen", "not watched", "not yet", "to watch", "to see"),
    *("want to watch", "want to see", "plan to watch", "planned", "watchlist"),
)
DATE_LIKE = r"\d{4}|\d\D+\d+\D+\d"


def is_watchlist(name: str) -> bool:
    """Only its name tells a watchlist from a list of films seen."""
    return bool(re.search(r"(?i)(watch|wish)[ _-]?list|(?<![a-z])to[ _-]?watch", PurePath(name).name))


def is_unrated(table: Table) -> Array:
    return values.is_missing(table.text(table.first_of(*ratings.COLUMNS) or "rating"))


def are_unseen(table: Table) -> Array:
    """The rows that a column marks as not seen. An empty mark says so too, unless the row has a rating."""
    unrated = is_unrated(table)
    unseen = _is_yes(table.text("unseen").str.lower()) & unrated
    if "seen" not in table:
        return np.asarray(unseen)
    marks = table.text("seen").str.lower().str.removesuffix("\ufe0f")
    no = marks.isin(UNSEEN_WORDS).to_numpy(bool) | (values.floats(marks) == 0)
    empty = values.is_missing(marks)
    table.refuse(
        "seen", unrated & ~(_is_yes(marks) | no | empty), "{} could mean seen or not; write yes or no"
    )
    return np.asarray(unseen | no | (empty & unrated))


def with_dates(table: Table) -> Table:
    """A column headed "watched" may say when."""
    return table.renamed("seen", "watched") if table.text("seen").str.contains(DATE_LIKE).any() else table


def _is_yes(marks: pd.Series[str]) -> Array:
    return np.asarray(
        (marks.isin(SEEN_WORDS) | marks.str.contains(DATE_LIKE)).to_numpy(bool) | (values.floats(marks) > 0)
    )
