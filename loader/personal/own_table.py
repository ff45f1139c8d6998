"""A table that someone typed: a title or an id in each row, and perhaps a year, a rating and a date."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from loader import ratings
from loader.cells import Table
from loader.entry import Entry
from loader.notes import Notes
from loader.packed import Array
from loader.personal import columns
from loader.personal.imported import NOT_SEEN, Imported, only_a_list

HEADED_SCALE = re.compile(r"(?i)(?:my |your )?(?:rating|score)\D*(?:[01]\D+)?(100?)\)?")
DATED_TITLE = re.compile(r"(.*\S)\s*[(\[]((?:18|19|20)\d\d)[)\]]", re.DOTALL)


def read(table: Table, scale: float | None) -> Imported:
    result = Imported("table")
    if "rating" not in table and all(column in table for column in ("position", "url", "description")):
        raise only_a_list(table.name)  # as Letterboxd exports one
    table = _with_roles(table)
    table.require("title", "imdb_id", "movie_id", "tmdb_id")
    _check_one_person(table)
    if columns.is_watchlist(table.name):
        table = result.without(table, columns.is_unrated(table), NOT_SEEN)
    elif "rating" not in table:
        result.notes.append(f"{table.name} has no column headed rating, so its films are seen but not rated.")
    table = columns.named(table, result)
    found = columns.entries(table, _stars(table, scale, result), result)
    movie_ids = table.text("movie_id")
    if movie_ids.str.fullmatch(r"(\d+\.0)?").all():  # integers saved as floats
        movie_ids = movie_ids.str.removesuffix(".0")
    found = [
        replace(_year_moved(entry), movie_id=movie_id or None)
        for entry, movie_id in zip(found, movie_ids, strict=True)
    ]
    result.entries.extend(columns.one_each(found, result))
    return result


def _with_roles(table: Table) -> Table:
    """Settle what the columns headed "movie" and "name" hold, by the columns beside them."""
    if "movie" in table:
        cells = table.text("movie")
        if cells.str.fullmatch(r"(tt\d+)?").all() and "imdb_id" not in table:
            table = columns.renamed(table, "movie", "imdb_id")
        elif "title" not in table:
            if cells.str.isdigit().all() and not table.first_of("year", "movie_id", "imdb_id"):
                raise table.error(-1, "the films could be titles or ids; head their column title or movie id")
            table = columns.renamed(table, "movie", "title")
        elif "movie_id" not in table:
            table = columns.renamed(table, "movie", "movie_id")
    if "name" in table and not ("title" in table and "user" in table):
        table = columns.renamed(table, "name", "user" if "title" in table else "title")
    return table


def _check_one_person(table: Table) -> None:
    users = table.text("user").str.casefold()
    if len(people := users[users != ""].unique()) > 1:
        raise table.error(
            int(np.argmax(users == people[1])),
            f"the table holds the ratings of {len(people):,} users, and an import is one person's; "
            "keep only your own rows, or give the table to `load`",
        )


def _stars(table: Table, scale: float | None, result: Imported) -> Array:
    rated = ~columns.is_unrated(table)
    stars = np.full(len(table), np.nan)
    for heading in table.header:
        if rated.any() and scale is None and (top := HEADED_SCALE.fullmatch(heading)):
            raise table.error(-1, f"the heading {heading!r} is not in stars; give --scale {top[1]}")
    if rated.any():
        notes = Notes()
        # By way of text, so that single precision's 3.3499999 is the 3.35 that was meant.
        stars[rated] = ratings.as_stars(table.where(rated), scale, notes, binary=False).astype(str)
        result.notes.extend(notes.lines)
    return stars


def _year_moved(entry: Entry) -> Entry:
    dated = DATED_TITLE.fullmatch(entry.title)
    return replace(entry, title=dated[1], year=entry.year or int(dated[2])) if dated else entry
