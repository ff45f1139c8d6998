"""The tables that say what users did: ratings, and views, which are rows without stars."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from loader.core.errors import DataError
from loader.core.notes import note_count
from loader.core.packed import Array
from loader.core.schema import LIKES
from loader.formats.own import logs
from loader.tables import dates, films, ratings, reader, seen, values
from loader.tables.cells import NAME_THEM, Table
from loader.tables.headings import scale_in
from loader.tables.options import Options

NAMING = ("movie", *films.KEYS)  # what may name a row's movie, besides "id" and "name"
MOST_REPEATS = 20  # of one row, by a column that counts them. By then, more would change no list.


class Read(NamedTuple):
    """Parallel columns."""

    users: pd.Categorical[str]
    movies: pd.Categorical[str]
    stars: Array  # NaN for a view
    seconds: pd.arrays.IntegerArray | None


def among(tables: Sequence[Table], *, adding: bool) -> list[Table]:
    """The tables of ratings, then those of views. In a load, a log beside others needs a log's name."""
    of_users = [table for table in tables if "user" in table]
    rated = [table for table in of_users if table.first_of(*ratings.COLUMNS)]
    views = list(filter(logs.is_log, tables))
    if not adding and (rated or any(map(logs.is_named_log, views))):
        views = list(filter(logs.is_named_log, views))
    # Failing a whole one, the nearest: reading it will say which column it lacks.
    return [*rated, *views] or (of_users or list(filter(_lacks_its_users, tables)))[:1]


def _lacks_its_users(table: Table) -> bool:
    """Rather than being a table of movies, with a certificate under "rating"."""
    if table.first_of("genres", "cast", "director"):
        return False
    has_stars = "rating" in table and ratings.could_be(table.preview[table.positions["rating"][0]])
    return has_stars or bool(table.first_of("liked", "rated_at", "watched", "timestamp"))


def refuse_several(name: str, tables: Sequence[Table]) -> None:
    """In a data set's folder, those are likely to be its folds."""
    if len(rated := [table.name for table in tables if table.first_of(*ratings.COLUMNS)]) > 1:
        raise DataError(
            f"{name} holds several tables of ratings: {', '.join(rated)}. Load one, or put them in one file."
        )


def settled(table: Table, named_columns: bool, notes: list[str]) -> Table:
    """The table, once it is clear what its columns are, with only the rows of films that were seen."""
    table = table.renamed("name", "user")
    for needed in (["user"], [*NAMING, "name"]):
        table.require(*needed, cure=NAME_THEM)
    if "name" in table and (key := table.first_of(*NAMING)):  # it is the user's, unless each movie has one
        names = pd.Series(table.distinct("name")[1]).groupby(table.distinct(key)[1])
        table = table.renamed("name", "user_name" if names.nunique().max() > 1 else "title")
    if not table.first_of(*ratings.COLUMNS):
        if seen.is_watchlist(table.name):
            raise DataError(f"{table.name} is named as a watchlist.", cure="If it holds views, rename it.")
        if not named_columns:
            ratings.refuse_other(table)
        table = logs.with_time_of_day(table)
    return logs.only_views(table, named_columns, notes)


def columns(table: Table) -> list[str]:
    """Those that are read, besides the movie's."""
    rating = table.first_of(*ratings.COLUMNS)
    return ["user", *dates.COLUMNS, *([rating] if rating else ["views", *seen.COLUMNS])]


def read(
    table: Table, movies: pd.Categorical[str], options: Options, notes: list[str], *, adding: bool
) -> tuple[Read, float | None]:
    """Also returns the scale that the ratings were on."""
    users = table.ids("user")
    if table.first_of(*ratings.COLUMNS):
        rated = ratings.read(table, _scale(table, options, adding), notes, views=True)
        note_count(
            notes, np.isnan(rated.stars).sum(), f"Rows of {table.name} taken as views, having no rating"
        )
    else:
        rated = ratings.Stars(np.full(len(table), np.nan, np.float32), "")
        notes.append(f"{table.name} has no ratings, so each row is a view.")
    notes.insert(0, reader.describe(table, rated.scale))
    for kind, names in [("Users", users.categories), ("Movies", movies.categories)]:
        note_count(notes, names.str.lower().duplicated().sum(), f"{kind} kept apart by letter case alone")
    found = Read(users, movies, rated.stars, dates.read(table, notes))
    return _repeated(found, table) if "views" in table else found, rated.top


def together(parts: Sequence[Read], notes: list[str]) -> pd.DataFrame:
    """The table of `Dataset.ratings`."""
    if len(parts) == 1:
        return ratings.latest(*parts[0], notes)
    users, movies, stars, _ = zip(*parts, strict=True)
    seconds = values.integers(np.concatenate(list(map(_seconds, parts))))
    return ratings.latest(_joined(users), _joined(movies), np.concatenate(stars), seconds, notes)


def _scale(table: Table, options: Options, adding: bool) -> float | None:
    if options.scale or "rating" not in table or scale_in(table.heading("rating")):
        return options.scale
    cells = table.distinct("rating")[0]
    if adding and not options.usual_scale and set(values.floats(cells[cells != ""]).tolist()) == {1}:
        raise ratings.like_or_star(table, "rating")  # in a load they are likes, but a batch may have just one
    return None if options.usual_scale == LIKES else options.usual_scale


def _repeated(found: Read, table: Table) -> Read:
    """A row for each view that the table counts. Only the first has the row's time."""
    counts = values.whole_numbers(table, "views").to_numpy(np.int64, na_value=1)
    table.refuse("views", counts < 0, "{} is no number of views")
    rows = np.repeat(np.arange(len(table)), counts.clip(max=MOST_REPEATS))
    seconds = np.where(np.diff(rows, prepend=-1), _seconds(found)[rows], np.nan)
    users = found.users[rows].remove_unused_categories()
    return Read(users, found.movies[rows], found.stars[rows], values.integers(seconds))


def _seconds(part: Read) -> Array:
    if part.seconds is None:
        return np.full(len(part.stars), np.nan)
    return part.seconds.to_numpy(np.float64, na_value=np.nan)


def _joined(parts: Sequence[pd.Categorical[str]]) -> pd.Categorical[str]:
    return union_categoricals(
        [ids.set_categories(ids.categories.astype("string"), rename=True) for ids in parts]
    )
