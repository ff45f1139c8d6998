"""Rows as CSV that a spreadsheet opens safely, for the command line and the API."""

import csv
import json
from dataclasses import asdict
from typing import Any, TextIO

from loader.tables.formulas import guard
from recommender.catalogue import Facts
from recommender.rows import Stream

PROSE = ("reasons", "against", "films", "left", "right", "properties")  # columns of phrases, not single names


def write_csv(rows: Stream[Any], file: TextIO) -> None:
    writer, columns = csv.writer(file), rows.columns
    writer.writerow(columns)
    writer.writerows([_cell(column, getattr(row, column)) for column in columns] for row in rows)


def plain(value: object) -> object:
    """For JSON, which has no form for this."""
    return asdict(value) if isinstance(value, Facts) else str(value)


def _cell(column: str, value: Any) -> Any:
    if column in ("properties", "facts"):
        value = json.dumps(value, ensure_ascii=False, default=plain)
    if isinstance(value, dict):
        value = tuple(f"{name}: {item}" for name, item in value.items())
    if isinstance(value, tuple):
        value = ("; " if column in PROSE else "|").join(value)
    return guard(value) if isinstance(value, str) else value
