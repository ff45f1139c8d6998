"""IMDb's exports of ratings and lists, in the layouts of 2016, of 2018 and of today."""

from __future__ import annotations

from loader.cells import Table
from loader.personal import columns
from loader.personal.imported import NOT_FILMS, NOT_SEEN, Imported

# Each layout spells the kinds differently: "TV Mini Series", "tvMiniSeries", "Mini-Series".
OTHER_KINDS = r"(?i)s[eé]rie|[eé]pisod|game|podcast"


def fits(table: Table) -> bool:
    return "const" in table and ("kind" in table or "yours" in table)


def read(table: Table) -> Imported:
    result = Imported("IMDb")
    if "position" not in table:
        table.require("rating")
    # IMDb has no mark for seen, so a row without a rating comes from a list.
    table = result.without(table, columns.is_unrated(table), NOT_SEEN)
    table = result.without(table, table.text("kind").str.contains(OTHER_KINDS).to_numpy(bool), NOT_FILMS)
    table = columns.named(table, result)
    result.entries.extend(columns.one_each(columns.entries(table, columns.stars(table, 10), result), result))
    return result
