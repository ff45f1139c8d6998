"""What movielens.org exports for a member. Its movie ids go unused: data sets number films differently."""

from __future__ import annotations

from dataclasses import replace

from loader import titles, values
from loader.cells import Table
from loader.personal import columns
from loader.personal.imported import HIDDEN, NOT_SEEN, Imported


def fits(table: Table) -> bool:
    return all(column in table for column in ("movie_id", "imdb_id", "tmdb_id", "average"))


def read(table: Table) -> Imported:
    result = Imported("MovieLens")
    table = result.without(table, columns.is_unrated(table), NOT_SEEN)  # the wish list
    if table:
        table = result.without(table, values.numbers(table, "rating") == -1, HIDDEN)
    table = columns.named(table, result)
    found = []
    for entry in columns.entries(table, columns.stars(table), result):
        title, year, aliases = titles.parse(entry.title)
        found.append(replace(entry, title=title, year=year, original_title=next(iter(aliases), None)))
    result.entries.extend(columns.one_each(found, result))
    return result
