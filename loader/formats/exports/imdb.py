"""IMDb's exports of ratings and lists, in the layouts of 2016, of 2018 and of today."""

from loader.formats.exports import columns
from loader.formats.exports.imported import Imported, Skip
from loader.tables import ratings
from loader.tables.cells import Table
from loader.tables.seen import is_unrated


def fits(table: Table) -> bool:
    others = ("title type", "your rating", "you rated")
    return any(columns.has_headings(table, "const", other) for other in others)


def read(table: Table, *, seen: bool) -> Imported:
    result = Imported("IMDb", scale=10)
    table = table.only(*columns.READ, "kind")
    if not seen:  # IMDb has no mark for seen, so a row without a rating comes from a list
        table = result.without(table, is_unrated(table), Skip.NOT_SEEN)
    table = columns.with_a_film(result.films_only(table), result)
    result.entries.extend(columns.one_each(columns.entries(table, ratings.out_of(table, 10), result), result))
    return result
