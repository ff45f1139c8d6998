"""The columns of a table of movies that Reelgraph gives a meaning: runtime, plot, keywords and the like."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import PurePath

import pandas as pd

from loader.core.facts import fact_headed
from loader.core.notes import note_count
from loader.core.schema import COUNTRY, FACT_COLUMNS, TAG, Kind
from loader.formats import facts, tags
from loader.tables import values
from loader.tables.cells import Table
from loader.tables.headings import plain


def with_columns(table: Table) -> Table:
    """Of several headings for one fact, the likeliest is taken, and the others stay the user's own."""
    read = {table.positions[column][0] for column in table.columns}
    found = [
        (fit, at) for at, name in enumerate(table.header) if (fit := fact_headed(name)) and at not in read
    ]
    best = {fact: at for (fact, _), at in sorted(found, reverse=True)}
    return replace(
        table,
        columns={**table.columns, **{fact: table.cells_at(at) for fact, at in best.items()}},
        positions={**table.positions, **{fact: [at] for fact, at in best.items()}},
    )


def is_tag_log(table: Table) -> bool:
    """A row for each tag that a user gave a film, as in MovieLens's tags.csv."""
    is_named = "tag" in PurePath(table.name).name.lower()  # a log of views may have such a column too
    return "user" in table and "rating" not in table and "tag" in map(plain, table.header) and is_named


def columns(table: Table, notes: list[str]) -> dict[str, pd.Series]:
    found = {}
    for fact in filter(table.__contains__, FACT_COLUMNS):
        text = table.text(fact)
        found[fact] = facts.parsed(fact, text, table.heading(fact))
        lost = found[fact].isna() & ~values.is_missing(text) & ~text.str.fullmatch(r"0([.,]0*)?")
        note_count(notes, lost.sum(), f"Cells of {table.heading(fact)} left out, as they are no {fact}")
    return found


@dataclass
class Themes:
    """Gathers the tags and countries of some tables."""

    notes: list[str]
    _tags: list[pd.DataFrame] = field(default_factory=list)
    _countries: list[pd.DataFrame] = field(default_factory=list)

    def read(self, table: Table, ids: pd.Series[str]) -> None:
        if "tags" in table:
            self._tags.append(tags.keywords(ids, table.text("tags")))
        if "countries" in table:
            self._countries.append(facts.countries(ids, table.text("countries")))

    def read_log(self, table: Table, ids: pd.Series[str]) -> None:
        self._tags.append(tags.typed_by_users(ids, table.text("tags"), self.notes))

    def links(self) -> dict[Kind, pd.DataFrame]:
        links = {TAG: tags.merged(pd.concat(self._tags, ignore_index=True), self.notes)} if self._tags else {}
        if self._countries:
            links[COUNTRY] = pd.concat(self._countries, ignore_index=True).drop_duplicates()
        return links
