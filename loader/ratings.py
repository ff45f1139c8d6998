"""Checked ratings from any format: on the scale, and one for each user and movie."""

from __future__ import annotations

import numpy as np
import pandas as pd

from loader import values
from loader.cells import Table
from loader.notes import Notes
from loader.packed import Array

WORST, BEST = 0.5, 5.0
LIKE, DISLIKE = 5.0, 1.0
LIKES = ("like", "liked", "yes", "y", "true", "up", "👍")
DISLIKES = ("dislike", "disliked", "no", "n", "false", "down", "👎")


def stars(table: Table, advice: str = "") -> Array:
    """The rating column of a table that is in stars."""
    given = _given(table)
    off = (given < WORST) | (given > BEST)
    table.refuse("rating", off, f"the rating {{}} is off the scale of 0.5 to 5{advice}")
    return given.astype(np.float32)


def as_stars(table: Table, scale: float | None, notes: Notes, *, binary: bool = True) -> Array:
    """The rating column of a table that is in stars, in likes and dislikes, or out of `scale`.

    If `binary`, a column of nothing but 1 and 0, or 1 and -1, is likes and dislikes.
    """
    liked = _likes(table, numeric=binary and scale is None)
    if liked is not None:
        notes.say(f"{table.name} has likes and dislikes, which are loaded as {LIKE:g} stars and {DISLIKE:g}.")
        return np.where(liked, LIKE, DISLIKE).astype(np.float32)
    if scale is None:
        return stars(table, "; for another scale give its top, as in --scale 10")
    given = _given(table)
    off = (given < 0) | (given > scale)
    table.refuse("rating", off, f"the rating {{}} is off the scale of 0 to {scale:g} that --scale gives")
    scaled = given * BEST / scale
    notes.count((scaled < WORST).sum(), "Ratings raised to the lowest there is, half a star")
    return np.asarray(np.maximum(scaled, WORST), np.float32)


def times(table: Table) -> pd.arrays.IntegerArray | None:
    """The timestamp column, if there is one."""
    if "timestamp" not in table:
        return None
    seconds = values.timestamps(table, "timestamp")
    # A file cut within its last number still has all of its fields, but ends before 1973.
    last = seconds[-2:].to_numpy(np.float64, na_value=np.nan)
    if table.ends_mid_line and last[-1] < 1e8 <= last[0]:
        raise table.error(len(table) - 1, "the line is cut off within its timestamp")
    return seconds


def latest(
    users: pd.Categorical[str],
    movies: pd.Categorical[str],
    rating: Array,
    seconds: pd.arrays.IntegerArray | None,
    notes: Notes,
) -> pd.DataFrame:
    """Each user's latest rating of each movie: by its time, and failing that by its place in the file."""
    pairs = users.codes.astype(np.int64) * len(movies.categories) + movies.codes
    order = np.argsort(pairs, kind="stable")
    pairs = pairs[order]
    superseded = np.append(pairs[:-1] == pairs[1:], False)
    if superseded.any():
        if seconds is not None:
            repeats = np.flatnonzero(superseded | np.roll(superseded, 1))
            when = seconds[order[repeats]].to_numpy(np.int64, na_value=np.iinfo(np.int64).min)
            order[repeats] = order[repeats][np.lexsort((when, pairs[repeats]))]
        order = order[~superseded]
        notes.count(superseded.sum(), "Duplicate ratings dropped, keeping the latest")
    del pairs  # a quarter of a gigabyte on ML-32M
    if seconds is None:
        seconds = pd.arrays.IntegerArray(np.zeros(len(rating), np.int64), np.ones(len(rating), bool))
    return pd.DataFrame(
        {
            "user_id": users[order],
            "movie_id": movies[order],
            "rating": rating[order],
            "timestamp": seconds[order],
        },
        copy=False,
    )


def _given(table: Table) -> Array:
    given = values.numbers(table, "rating")
    table.refuse("rating", np.isnan(given), "the rating is missing")
    return given


def _likes(table: Table, numeric: bool) -> Array | None:
    """Whether each row is a like, or None if the ratings are not likes and dislikes."""
    spellings, rows = table.distinct("rating")
    words = spellings.str.lower()
    if words[rows[0]] in LIKES + DISLIKES:
        unknown = ~words.isin(LIKES + DISLIKES).to_numpy()
        table.refuse("rating", unknown[rows], "the rating {} is neither a like nor a dislike")
        return np.asarray(words.isin(LIKES).to_numpy()[rows])
    given = pd.to_numeric(words.str.replace(",", ".").str.replace("−", "-"), errors="coerce")
    if numeric and (given.isin([1, 0]).all() or given.isin([1, -1]).all()):
        return np.asarray((given == 1).to_numpy(bool)[rows])
    return None
