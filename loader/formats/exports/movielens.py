"""What movielens.org exports for a member. Its movie ids go unused: data sets number films differently."""

from dataclasses import replace

from loader.formats.exports import columns
from loader.formats.exports.imported import Imported, Skip
from loader.tables import ratings, values
from loader.tables.cells import Table
from loader.tables.seen import is_unrated
from loader.titles import parsing


def fits(table: Table) -> bool:
    return columns.has_headings(table, "movie id", "imdb id", "tmdb id", "average rating")


def read(table: Table, *, seen: bool) -> Imported:
    result = Imported("MovieLens", scale=5)
    table = table.only(*set(columns.READ) - {"movie_id"})
    if not seen:
        table = result.without(table, is_unrated(table), Skip.NOT_SEEN)  # the wish list
    if table and "rating" in table:
        table = result.without(table, values.numbers(table, "rating") == -1, Skip.HIDDEN)
    table = columns.with_a_film(table, result)
    found = []
    for entry in columns.entries(table, ratings.out_of(table, 5), result):
        title, year, aliases = parsing.parse(entry.label if entry.title else "")
        found.append(replace(entry, title=title, year=year, original_title=next(iter(aliases), None)))
    result.entries.extend(columns.one_each(found, result))
    return result
