"""Rows that a program gives as dicts."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from loader.core.errors import UsageError
from loader.core.events import Event, Events, in_seconds
from loader.core.facts import fact_headed

if TYPE_CHECKING:
    import pandas as pd

Records = Sequence[Mapping[str, Any]]

PLAIN_KEYS = {"user", "movie_id", "rating", "timestamp"}
PLAIN_ID = re.compile(r"[\w@:-]([\w@: -]{0,200}[\w@:-])?", re.ASCII)
PLAIN_TIME = re.compile(r"20\d\d-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?")


def tidied(rows: Records | Mapping[str, Any]) -> list[dict[str, Any]]:
    """Without their empty values, and with a `movie` of the form id:47 as `movie_id`."""
    tidy = []
    for row in [rows] if isinstance(rows, Mapping) else rows:
        if not isinstance(row, Mapping):
            raise UsageError(f"A row is a dict, not {row!r}. Give each file as an argument of its own.")
        if "user" in row and row["user"] is None:
            raise UsageError(f"An event needs a user: {row!r}.")
        tidy.append(given := {key: value for key, value in row.items() if value is not None})
        for key, value in given.items():
            if isinstance(value, list) and (fact_headed(str(key)) or [""])[0] == "tags":
                given[key] = [*value, ""]  # so that it has a bar, and a comma in its one tag cuts nothing
        if str(given.get("movie")).startswith("id:"):
            given["movie_id"] = given.pop("movie").removeprefix("id:")
    return tidy


def frames(rows: Records) -> list[pd.DataFrame]:
    """A table for each set of keys, as one row may name its film by title and the next by id."""
    import pandas as pd

    from loader.tables.reader import FRAME_NAME

    by_keys = defaultdict(list)
    for row in rows:
        by_keys[frozenset(row)].append(row)
    tables = [pd.DataFrame(own, dtype=object) for own in by_keys.values()]
    for table in tables:
        table.attrs[FRAME_NAME] = "events" if "user" in table else "the batch"
    return tables


def plain_events(rows: Records, is_movie: Callable[[str], bool]) -> Events | None:
    """The rows as events, if they leave the reader of tables nothing to decide. That one is far slower.

    That is so for known movies, whole or half stars, plain ids and times, and one row to a user and movie.
    """
    events: Events = {}
    for row in rows:
        user, movie, rating = str(row.get("user", "")), str(row.get("movie_id", "")), row.get("rating")
        is_stars = rating is None or (type(rating) in (int, float) and rating * 2 in range(1, 11))
        seconds = in_seconds(row["timestamp"]) if _is_plain(row.get("timestamp")) else None
        if not (row.keys() <= PLAIN_KEYS and PLAIN_ID.fullmatch(user) and is_movie(movie) and is_stars):
            return None
        if (user, movie) in events or ("timestamp" in row and seconds is None):
            return None
        events[user, movie] = [Event(rating and float(rating), seconds, len(events))]
    return events


def _is_plain(time: object) -> bool:
    if type(time) is int:
        return 10**9 <= time < 4 * 10**9 or 10**12 <= time < 4 * 10**12
    return isinstance(time, str) and bool(PLAIN_TIME.fullmatch(time))
