"""The dates in a person's file. A rating matters more than its date, so an unclear date refuses nothing."""

from __future__ import annotations

import time

import numpy as np

from loader import values
from loader.cells import Table
from loader.packed import Array

DATED = ("timestamp", "watched", "released")  # a spreadsheet respells all of these in the same way
TELLING_RUN = 5  # so many dates are in order by chance one time in sixty


def read(table: Table, column: str, notes: list[str]) -> list[int | None]:
    """Each row's time in seconds since 1970, where it has one that is clear."""
    if column not in table:
        return [None] * len(table)
    years_alone = table.text(column).str.fullmatch(r"\d{4}").to_numpy(bool)
    if years_alone.any():
        notes.append(f"{table.name}: dates that give only a year were left out: {years_alone.sum():,}.")
    seconds = np.full(len(table), np.nan)
    if dated := table.where(~years_alone):
        seconds[~years_alone] = _seconds(dated, column, notes)
    return [None if np.isnan(when) else int(when) for when in seconds]


def _seconds(table: Table, column: str, notes: list[str]) -> Array:
    readings = {
        day_first: values.timestamps(table, column, day_first).to_numpy(np.float64, na_value=np.nan)
        for day_first in (True, False)
    }
    unclear = np.abs(readings[True] - readings[False]) > 0
    if not unclear.any():
        return readings[True]

    shown = {values.has_day_first(table.text(other)) for other in DATED} - {None}
    tomorrow = time.time() + values.DAY
    evidence = {
        "the file's other dates are written so": [way for way in readings if way in shown],
        "some would otherwise lie in the future": [w for w in readings if np.nanmax(readings[w]) <= tomorrow],
        "that puts the rows in order": [way for way in readings if _in_order(readings[way])],
    }
    such_as = f"{table.name}: dates such as {table.text(column)[int(np.argmax(unclear))]}"
    for reason, ways in evidence.items():
        if len(ways) == 1:
            notes.append(f"{such_as} were read with the {'day' if ways[0] else 'month'} first, as {reason}.")
            return readings[ways[0]]
    notes.append(
        f"{such_as} could have the day or the month first, and were left out: {unclear.sum():,}. "
        "To keep them, write them as 2024-01-31."
    )
    return np.where(unclear, np.nan, readings[True])


def _in_order(seconds: Array) -> bool:
    steps = np.diff(seconds[~np.isnan(seconds)])
    return bool(np.count_nonzero(steps) + 1 >= TELLING_RUN and ((steps >= 0).all() or (steps <= 0).all()))
