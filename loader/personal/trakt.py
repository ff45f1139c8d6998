"""Trakt's JSON: ratings, and the history or the watched movies."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import numpy as np

from loader.entry import Entry
from loader.personal import columns
from loader.personal.imported import NOT_FILMS, NOT_SEEN, Imported
from loader.personal.records import Record, as_table

FILES = re.compile(r"(ratings|watched|history).*\.json")  # of the many in a whole export
KINDS = ("movie", "show", "season", "episode")
PATHS = {
    "title": ["movie.title"],
    "year": ["movie.year"],
    "imdb_id": ["movie.ids.imdb"],
    "tmdb_id": ["movie.ids.tmdb"],
    "rating": ["rating"],
    "timestamp": ["rated_at", "watched_at", "last_watched_at"],
}
SEEN = ("rating", "watched_at", "last_watched_at", "plays")  # lists and collections have none of these


def fits(records: Sequence[Record]) -> bool:
    return any(isinstance(record.get(kind), dict) for record in records for kind in KINDS)


def read(files: Mapping[str, Sequence[Record]]) -> Imported:
    result = Imported("Trakt")
    found: list[Entry] = []
    for name, records in files.items():
        causes = np.array(list(map(_why_skipped, records)))
        table = as_table(name, records, PATHS)
        for cause in (NOT_FILMS, NOT_SEEN):
            result.skip(int((causes == cause).sum()), cause)
        table = columns.named(table.where(causes == ""), result)
        found += columns.entries(table, columns.stars(table, 10), result)
    result.entries.extend(columns.one_each(found, result))
    return result


def _why_skipped(record: Record) -> str:
    if not record.get("movie") and any(map(record.get, KINDS)):
        return NOT_FILMS
    return "" if any(map(record.get, SEEN)) else NOT_SEEN
