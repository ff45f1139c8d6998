"""Rows for people to read, fitted to the terminal."""

from collections.abc import Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

STARS = ("rating", "stars", "low", "high")


def print_table(columns: Sequence[str], rows: list[dict[str, Any]]) -> None:
    console = Console(highlight=False)
    if "place" in columns:
        favourites = [
            row | {"liked": f"{row['liked']:,} of {row['out_of']:,}"} for row in rows if row["place"] is None
        ]
        if favourites:
            _print_columns(console, ("kind", "name", "liked", "films"), favourites)
        _print_lines(console, [row for row in rows if row["place"] is not None])
    else:
        _print_columns(console, columns, rows)


def _print_columns(console: Console, columns: Sequence[str], rows: list[dict[str, Any]]) -> None:
    shown = [name for name in columns if not rows or any(row[name] not in (None, "") for row in rows)]
    if not console.is_terminal:
        console.width = max(console.width, 200)  # a file or a pipe has no edge to wrap at
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in shown:
        numeric = any(isinstance(row[name], int | float) for row in rows)
        table.add_column(name.replace("_", " "), justify="right" if numeric else "left", overflow="fold")
    decimals = {name: _decimals(name, [row[name] for row in rows]) for name in shown}
    for row in rows:
        table.add_row(*(Text(_text(name, row[name], decimals[name])) for name in shown))
    console.print(table)


def _print_lines(console: Console, rows: list[dict[str, Any]]) -> None:
    """Each trait as a line, with films at its ends and the person on it."""
    grid = Table.grid(padding=(0, 2))
    grid.add_column(justify="right")
    grid.add_column(no_wrap=True)
    for row in rows:
        at = round((row["place"] + 1) * 12)
        line = Text.assemble(
            f"\n◀{'─' * at}", ("●", "bold yellow"), f"{'─' * (24 - at)}▶\n", (f"{row['name']:^27}", "dim")
        )
        left, right = (Text(row[end].replace("; ", "\n")) for end in ("left", "right"))
        grid.add_row()
        grid.add_row(left, line, right)
    console.print(grid)


def _decimals(column: str, values: list[Any]) -> int:
    """One number for a whole column, so that its rows can be compared."""
    least = min((abs(value) for value in values if isinstance(value, float) and value), default=0)
    return 2 if column in STARS or least >= 10 else 4


def _text(column: str, value: Any, decimals: int) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.{decimals}f}"
    return f"{value:,}" if isinstance(value, int) and column != "year" else str(value)
