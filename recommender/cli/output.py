"""Rows as a table, JSON or CSV on stdout, and notes on stderr."""

import io
import json
import re
import sys
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from enum import StrEnum
from pathlib import Path
from typing import Any

from typer import secho, style

from loader.core.messages import Command, Option, spelled
from recommender.catalogue import Facts
from recommender.rows import Stream
from recommender.spreadsheet import PROSE, plain, write_csv

CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # a terminal would obey these
BRIEF = 30  # characters of a film's property in a table

given_home: ContextVar[Path | None] = ContextVar("home", default=None)  # which any advised command needs too


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


def note(text: str) -> None:
    def in_shell(part: Option | Command) -> str:
        return (part.at(given_home.get()) if isinstance(part, Command) else part).in_shell()

    print(CONTROLS.sub(" ", spelled(text, in_shell)), file=sys.stderr)


def show(rows: Stream[Any], form: Format) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Files are UTF-8 everywhere; a terminal keeps its own encoding.
        sys.stdout.reconfigure(
            encoding=None if form is Format.table else "utf-8", errors="replace", newline=""
        )
    if form is Format.csv:
        write_csv(rows, sys.stdout)
    else:
        records = ([getattr(row, name) for name in rows.columns] for row in rows)
        (_table if form is Format.table else _json)(rows.columns, records)
    sys.stdout.flush()
    for text in rows.notes:
        note(text)


def _json(columns: Sequence[str], records: Iterable[list[Any]]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=plain).encode
    opening = "[\n"
    for record in records:
        sys.stdout.write(opening + encode(dict(zip(columns, record, strict=True))))
        opening = ",\n"
    sys.stdout.write("[]\n" if opening == "[\n" else "\n]\n")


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
