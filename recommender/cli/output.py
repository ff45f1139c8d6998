"""Rows as a table, JSON or CSV on stdout, and notes on stderr."""

import csv
import io
import json
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from enum import StrEnum
from typing import Any

from typer import secho, style

from loader.core.messages import spelled
from loader.tables.formulas import guard
from recommender.catalogue import Facts
from recommender.rows import Stream

CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # a terminal would obey these
BRIEF = 30  # characters of a film's property in a table
PROSE = (
    "reasons",
    "against",
    "films",
    "left",
    "right",
    "properties",
)  # columns of phrases, not of single names


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


def note(text: str) -> None:
    print(CONTROLS.sub(" ", spelled(text, lambda part: part.in_shell())), file=sys.stderr)


def show(rows: Stream[Any], form: Format) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Files are UTF-8 everywhere; a terminal keeps its own encoding.
        sys.stdout.reconfigure(
            encoding=None if form is Format.table else "utf-8", errors="replace", newline=""
        )
    records = ([getattr(row, name) for name in rows.columns] for row in rows)
    {Format.table: _table, Format.json: _json, Format.csv: _csv}[form](rows.columns, records)
    sys.stdout.flush()
    for text in rows.notes:
        note(text)


def _json(columns: Sequence[str], records: Iterable[list[Any]]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_plain).encode
    opening = "[\n"
    for record in records:
        sys.stdout.write(opening + encode(dict(zip(columns, record, strict=True))))
        opening = ",\n"
    sys.stdout.write("[]\n" if opening == "[\n" else "\n]\n")


def _csv(columns: Sequence[str], records: Iterable[list[Any]]) -> None:
    def cell(column: str, value: Any) -> Any:
        if column in ("properties", "facts"):
            value = json.dumps(value, ensure_ascii=False, default=_plain)
        if isinstance(value, dict):
            value = tuple(f"{name}: {item}" for name, item in value.items())
        if isinstance(value, tuple):
            value = ("; " if column in PROSE else "|").join(value)
        return guard(value) if isinstance(value, str) else value

    writer = csv.writer(sys.stdout)
    writer.writerow(columns)
    writer.writerows(map(cell, columns, record) for record in records)


def _table(columns: Sequence[str], records: Iterable[list[Any]]) -> None:
    def cell(column: str, value: Any) -> Any:
        if isinstance(value, Facts):
            value = tuple(filter(None, [value.runtime and f"{value.runtime} min", *value.countries[:2]]))
        if column == "properties" and isinstance(value, dict):
            value = tuple(f"{name}: {_brief(item)}" for name, item in value.items())
        if isinstance(value, dict):
            value = tuple(f"{name} ★ {stars:.1f}" for name, stars in value.items())
        if isinstance(value, tuple):
            value = ("\n" if column in ("reasons", "against") else "; " if column in PROSE else ", ").join(
                value
            )
        return CONTROLS.sub(" ", value) if isinstance(value, str) else value

    rows = (
        {column: cell(column, value) for column, value in zip(columns, record, strict=True)}
        for record in records
    )
    if "reasons" in columns:
        _films(rows)
    else:
        from recommender.cli.table import print_table  # Rich takes longer to import than an answer does

        print_table(columns, list(rows))


def _films(rows: Iterable[dict[str, Any]]) -> None:
    """Reasons are sentences, so a film gets a heading with its reasons below it, not a column each."""
    for number, row in enumerate(rows):
        if row["user"] and (row["rank"] == 1 or not number):
            secho(f"For {row['user']}", underline=True)
        title = f"{row['title']} ({row['year']})" if row["year"] else row["title"]
        parts = [style(title, bold=True), style(row["genres"], dim=True)]
        parts += [style(row["facts"], dim=True)] if row.get("facts") else []
        if row["stars"] is not None:
            stars = row.get("stars_by_user") or f"★ {row['stars']:.1f} ({row['low']:.2g}–{row['high']:.2g})"
            parts.append(style(stars, fg="yellow"))
        own = [style(row["properties"], dim=True)] if row.get("properties") else []
        heading, lines = "  ".join(parts), row["reasons"].splitlines()
        if "against" in row:
            rank = f"number {row['rank']:,} of {row['out_of']:,}" if row["rank"] else "not in the list"
            lines = [
                rank,
                *(f"+ {line}" for line in lines),
                *(f"− {line}" for line in row["against"].splitlines()),
            ]
        secho("\n    ".join([heading if "against" in row else f"{row['rank']:>2}. {heading}", *lines, *own]))


def _plain(value: object) -> object:
    return asdict(value) if isinstance(value, Facts) else str(value)


def _brief(value: Any) -> str:
    text = (
        ", ".join(map(str, value))
        if isinstance(value, list)
        else value
        if isinstance(value, str)
        else json.dumps(value)
    )
    text = " ".join(text.split())
    return text if len(text) <= BRIEF else f"{text[: BRIEF - 1]}…"
