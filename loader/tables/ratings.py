"""Checked ratings from any table: in stars, and at most one for each user and movie."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from loader.core.errors import DataError
from loader.core.messages import Message, Option, Part
from loader.core.notes import note_count
from loader.core.packed import Array
from loader.core.precedence import winning_rows
from loader.core.schema import LIKES
from loader.tables import headings, values
from loader.tables.cells import Table

COLUMNS = ("rating", "liked")  # the first of these that a table has gives its ratings
WORST, BEST = 0.5, 5.0
LIKE, DISLIKE = 5.0, 1.0


class Stars(NamedTuple):
    stars: Array  # NaN where a row has no rating
    scale: str  # what they were read from: "out of 10"
    top: float | None = None  # of that, if it was one scale and not the usual stars; or LIKES


def read(
    table: Table, scale: float | None, notes: list[str], *, personal: bool = False, views: bool = False
) -> Stars:
    """The ratings of a table that may be on any scale: `scale`, or one that its heading or cells name.

    With `views`, a row may have no rating. So may one of a `personal` table, where 0 means that too.
    """
    column = table.require(*COLUMNS)
    spellings, rows = table.distinct(column)

    def refuse(wrong: Array, cause: str, *cure: Part) -> None:
        if wrong.any():
            table.refuse(column, wrong[rows], cause, cure)

    def count(changed: Array, what: str) -> None:
        if changed.any():
            note_count(notes, changed[rows].sum(), what)

    missing = values.is_missing(spellings)
    if not (personal or views):
        refuse(missing, "the rating is missing")
    yes, no = (spellings.str.lower().isin(said).to_numpy(bool) for said in (values.YES, values.NO))
    if (yes | no)[np.argmin(missing)]:
        refuse(~(yes | no | missing), "the rating {} is neither a like nor a dislike")
        return _likes(yes, missing, rows)

    given, tops = _fractions(spellings)
    refuse(~np.isfinite(given) & ~missing, "the rating {} is not a number")
    top = _top(table, column, scale)
    if top is None and np.isnan(tops).all() and _are_likes(table, column, given[~missing], personal):
        return _likes(given == 1, missing, rows)

    # 0 is the bottom of a scale that was given, or that starts there. Otherwise it often means "not rated".
    if scale is None and not re.search(r"\b0\s*(-|–|to)", table.heading(column)):
        zero, option = np.isnan(tops) & (given == 0), Option("scale", top or BEST)
        if not personal:
            refuse(zero, "{} could be the lowest rating or none", "Give ", option, ", or delete the row.")
        count(zero, Message("Zeros taken as seen but not rated (", option, " makes them the lowest)"))
        given = np.where(zero, np.nan, given)

    bare = np.isnan(tops) & ~np.isnan(given)
    if top is None and bare.any():
        _check_stars(given, tops, refuse)
    tops = np.where(bare, top or BEST, tops)
    scales = np.unique(tops[~np.isnan(tops)])
    for each in scales:
        cure = ("Check ", Option("scale"), ".") if each == scale else ()
        off = (tops == each) & ((given < 0) | (given > each))
        refuse(off, f"the rating {{}} is off the scale of 0 to {each:g}", *cure)
    scaled = given * BEST / tops
    count(scaled < WORST, "Ratings raised to the lowest there is, half a star")
    in_stars = np.maximum(scaled, WORST).astype(np.float64 if personal else np.float32)
    top = float(scales[0]) if len(scales) == 1 and scales[0] != BEST else None
    return Stars(in_stars[rows], " or ".join(f"out of {each:g}" for each in scales), top)


def out_of(table: Table, top: float) -> Stars:
    """The ratings of a format whose scale is fixed."""
    if "rating" not in table or not table:
        return Stars(np.full(len(table), np.nan), "")
    step = top / BEST
    given = values.numbers(table, "rating")
    off = (given < WORST * step) | (given > top)
    table.refuse("rating", off, f"the rating {{}} is off the scale of {WORST * step:g} to {top:g}")
    return Stars(given / step, f"out of {top:g}")


def stars(table: Table) -> Array:
    """The ratings of a data set that has stars in every row."""
    given = out_of(table, BEST).stars
    table.refuse("rating", np.isnan(given), "the rating is missing")
    return given.astype(np.float32)


def refuse_other(table: Table) -> None:
    """Stop if a column that would be ignored could hold the ratings."""
    rating = table.first_of(*COLUMNS)
    if rating and headings.is_own_rating(table.heading(rating)):
        return
    known = {at for tied in table.positions.values() for at in tied}
    for at, (heading, cells) in enumerate(zip(table.header, table.preview, strict=True)):
        if at in known or headings.is_public(heading) or not any(cells):
            continue
        if rating and headings.ends_in_rating(heading):
            raise table.either("rating", at, table.positions[rating][0])
        if not rating and (headings.ends_in_rating(heading) or could_be(cells)):
            taken, skipped = table.naming("rating", at), table.naming("-", at)
            cure = "Give ", taken, " to take it, or ", skipped, " to skip it."
            raise table.error(-1, f"{heading!r} could be your ratings or something else", cure=cure)


def could_be(cells: Sequence[str]) -> bool:
    """Whether some cells look like ratings: small numbers or fractions, which do not just count the rows."""
    text = pd.Series(cells, dtype="string").str.strip()
    given, tops = _fractions(text[~values.is_missing(text)])
    counts_rows = len(given) > 1 and (np.diff(given) == 1).all() and given[0] <= 1
    return bool(len(given) and (given <= np.nan_to_num(tops, nan=10)).all() and not counts_rows)


def latest(
    users: pd.Categorical[str],
    movies: pd.Categorical[str],
    rating: Array,
    seconds: pd.arrays.IntegerArray | None,
    notes: list[str],
) -> pd.DataFrame:
    """The rating that wins for each user and movie, and every view: two at the same time are one."""
    if seconds is None:
        seconds = pd.arrays.IntegerArray(np.zeros(len(rating), np.int64), np.ones(len(rating), bool))
    pairs = users.codes.astype(np.int64) * len(movies.categories) + movies.codes
    views = np.flatnonzero(np.isnan(rating))
    rated = np.flatnonzero(~np.isnan(rating)) if len(views) else slice(None)
    order = winning_rows(pairs[rated], rating[rated], seconds[rated])
    note_count(notes, len(rating) - len(views) - len(order), "Duplicate ratings dropped, keeping the latest")
    if len(views):
        timed = pd.DataFrame({"pair": pairs[views], "time": seconds[views]})
        again = (timed.duplicated() & timed["time"].notna()).to_numpy()
        note_count(notes, again.sum(), "Duplicate views dropped, as they have the same time")
        order = np.append(np.arange(len(rating))[rated][order], views[~again])
    return pd.DataFrame(
        {
            "user_id": users[order],
            "movie_id": movies[order],
            "rating": rating[order],
            "timestamp": seconds[order],
            "sequence": pd.arrays.IntegerArray(order, np.zeros(len(order), bool)),
        },
        copy=False,
    )


def _fractions(spellings: pd.Series[str]) -> tuple[Array, Array]:
    """Each rating's number, and the top of the scale where it names one.

    >>> _fractions(pd.Series(["8/10", "80%", "★★★½", "3 1/2 stars"]))
    (array([ 8. , 80. ,  3.5,  3.5]), array([ 10., 100.,  nan,  nan]))
    """
    parts = (
        spellings.str.replace("\ufe0f", "")  # follows an emoji
        .str.replace(r"^[★⭐*]+", lambda stars: str(len(stars[0])), regex=True)
        .str.replace(r"(?i)☆+$|\s*stars?\b", "", regex=True)
        .str.replace(r"\s*½|(^|\s+)1/2$", ".5", regex=True)
        .str.replace(r"\s*%$", "/100", regex=True)
        .str.extract(r"(?is)^(.*?)(?:\s*(?:/|out of|of)\s*([1-9]\d*))?$")
    )
    return values.floats(parts[0]), values.floats(parts[1])


def _top(table: Table, column: str, scale: float | None) -> float | None:
    headed = headings.scale_in(heading := table.heading(column))
    if scale and headed and scale != headed:
        raise table.error(
            -1, f"the heading {heading!r} is out of {headed:g}, against ", Option("scale", scale)
        )
    return scale or headed


def _are_likes(table: Table, column: str, given: Array, personal: bool) -> bool:
    """Whether plain numbers stand for likes and dislikes."""
    distinct = set(given.tolist())
    if not distinct or not (distinct <= {1, 0} or distinct <= {1, -1}):
        return False
    if column == "liked" or -1 in distinct or not personal:
        return True
    if distinct == {1, 0} or (distinct == {1} and len(table) > 2):
        raise like_or_star(table, column)
    return False


def like_or_star(table: Table, column: str) -> DataError:
    as_likes = table.naming("liked", table.positions[column][0])
    return table.error(
        -1, "1 could be a like or one star", cure=["Give ", as_likes, ", or ", Option("scale", 5), "."]
    )


def _likes(liked: Array, missing: Array, rows: Array) -> Stars:
    given = np.select([missing, liked], [np.nan, LIKE], DISLIKE).astype(np.float32)
    return Stars(given[rows], f"likes and dislikes, as {LIKE:g} stars and {DISLIKE:g}", LIKES)


def _check_stars(given: Array, tops: Array, refuse: Callable[..., None]) -> None:
    """Numbers that name no scale are stars, unless other cells or their own size speak against it."""
    bare, most = np.isnan(tops) & ~np.isnan(given), np.nanmax(given)
    are_shares = 0 < most <= 1 and (given % 0.5 > 0).any()
    if other := max(tops[~np.isnan(tops) & (tops != BEST)], default=1 if are_shares else None):
        refuse(bare, f"the rating {{}} could be out of 5 or of {other:g}", "Give ", Option("scale"), ".")
    cure = "For another scale give its top, as in ", Option("scale", 10 if most <= 10 else 100), "."
    refuse(bare & ((given < 0) | (given > BEST)), "the rating {} is off the scale of 0.5 to 5", *cure)
