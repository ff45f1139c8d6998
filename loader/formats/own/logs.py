"""A service's log: which tables are logs of views, and which of their rows are views."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from loader.core.notes import note_count, some
from loader.tables import films, ratings, seen
from loader.tables.cells import Table
from loader.tables.headings import plain

LOG_NAME = re.compile(r"(?<!re)view|watch|play|stream|event|histor|interaction|seen|(?<![a-z])log")
OTHER_NAME = re.compile(r"list|later|dislik|hid(e|den)|block|skip|un(seen|watched)")
EVENT_HEADING = re.compile("event(type|name)?|action|activity|interaction(type)?|type|(watch)?status")
# "play_start" and "Viewed" are views, and "watchlist" and "trailer_view" are not.
VIEW_EVENT = (
    r"(movie|film|video)?(view|(re)?watch|play(back)?|stream|start|resume?|finish|complete?|seen|rat(e|ing))"
    r"(ed|d|ing)?(start|end|finish|complete?)?(ed|d)?"
)


def is_log(table: Table) -> bool:
    """Whether a table may hold views, and not tags or wishes. Its name says so, or it has nothing else."""
    if "user" not in table or table.first_of(*ratings.COLUMNS) or not table.first_of("movie", *films.KEYS):
        return False
    has_nothing_else = len(table.columns) == sum(map(bool, table.header))
    return (is_named_log(table) or has_nothing_else) and not (
        OTHER_NAME.search(_name(table)) or seen.is_watchlist(table.name)
    )


def is_named_log(table: Table) -> bool:
    return bool(LOG_NAME.search(_name(table)))


def only_views(table: Table, named_columns: bool, notes: list[str]) -> Table:
    """Without the unrated rows that a column shows to be something else, such as impressions."""
    at = next((at for at, name in enumerate(table.header) if EVENT_HEADING.fullmatch(plain(name))), None)
    at = None if named_columns else at
    if (at is None and not table.first_of(*seen.COLUMNS)) or not (unrated := seen.is_unrated(table)).any():
        return table
    others, names = np.zeros(len(table), bool), []
    if at is not None:
        kinds, rows = replace(table, columns={"kind": table.cells_at(at)}).distinct("kind")
        are_views = kinds.map(plain).str.fullmatch(VIEW_EVENT).to_numpy(bool)
        if are_views.any() or (plain(table.header[at]) != "type" and "seen" not in table):
            others, names = ~are_views[rows] & unrated, kinds[~are_views].tolist()
            table = replace(table, columns={name: c for name, c in table.columns.items() if name != "seen"})
            table = _used(table, at, "the kind of event")
    others |= seen.are_unseen(table) & unrated
    such = f" ({some(names, 8, ', ')})" if names else ""
    if others.all():
        raise table.error(-1, f"no row is a view{such}", cure="Mark views as view, play or watch.")
    note_count(notes, others.sum(), f"Rows of {table.name} left out, as they are not views{such}")
    return seen.with_dates(table.where(~others))


def with_time_of_day(table: Table) -> Table:
    """Where it has a column of its own beside the date, it still tells two views of one day apart."""
    at = next((at for at, name in enumerate(table.header) if plain(name) == "time"), None)
    if at is None or "date" not in table or at in table.positions["date"]:
        return table
    if not all(
        re.fullmatch(r"(?i)\s*(\d\d?:\d\d(:\d\d)? ?([ap]m)?)?\s*", cell) for cell in table.preview[at]
    ):
        return table
    dates, times = (cells.cast(pa.string()) for cells in (table.columns["date"], table.cells_at(at)))
    joined = pc.utf8_trim_whitespace(pc.binary_join_element_wise(dates, times, " "))
    return _used(replace(table, columns={**table.columns, "date": joined}), at, "the time of day")


def _used(table: Table, at: int, meaning: str) -> Table:
    """So that `describe` does not call the column ignored."""
    header = ["" if each == at else name for each, name in enumerate(table.header)]
    return replace(table, header=header, remarks=[*table.remarks, f"{table.header[at]} is {meaning}"])


def _name(table: Table) -> str:
    return PurePath(table.name).name.lower()
