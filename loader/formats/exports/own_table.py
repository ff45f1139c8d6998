"""A table that someone typed: a title or an id in each row, and perhaps a year, a rating and a date."""

from __future__ import annotations

import numpy as np

from loader.core.messages import Command
from loader.formats.exports import columns
from loader.formats.exports.imported import Imported, Skip
from loader.tables import films, ratings
from loader.tables.cells import NAME_THEM, Table
from loader.tables.seen import are_unseen, is_unrated, is_watchlist, with_dates

LETTERBOXD_LIST = ("position", "url", "description")  # headings


def read(table: Table, scale: float | None, *, seen: bool, named_columns: bool) -> Imported:
    """With `seen`, a watchlist counts as seen. With `named_columns`, the person has said what each is."""
    result = Imported("table")
    table = films.with_roles(table, _holds_ids).renamed("name", "user")
    table.require(*films.KEYS, cure=NAME_THEM)
    if not named_columns:
        ratings.refuse_other(table)
    rating = table.first_of(*ratings.COLUMNS)
    table = table.only(*columns.READ, rating or "rating", "user", "seen", "unseen", "kind")
    _check_one_person(table)

    is_list = is_watchlist(table.name) or columns.has_headings(table, *LETTERBOXD_LIST)
    if is_list and not seen and "seen" not in table:
        table = result.without(table, is_unrated(table), Skip.NOT_SEEN)
    table = columns.with_a_film(result.films_only(table), result)
    table = result.without(table, are_unseen(table), Skip.MARKED_UNSEEN)
    table = with_dates(table)
    notes: list[str] = []
    if rating and table:
        rated = ratings.read(table, scale, notes, personal=True)
    else:
        rated = ratings.out_of(table, ratings.BEST)
        notes.append(f"{table.name} has no column headed rating, so its films are seen but not rated.")
    result.entries.extend(columns.one_each(columns.entries(table, rated, result), result))
    result.notes.extend(notes)
    return result


def _holds_ids(table: Table) -> bool:
    if table.text("movie").str.fullmatch(r"\d*(\.0)?").all() and not table.first_of("year", "imdb_id"):
        raise films.titles_or_ids(table)
    return False


def _check_one_person(table: Table) -> None:
    users = table.text("user").str.casefold()
    if len(people := users[users != ""].unique()) > 1:
        raise table.error(
            int(np.argmax(users == people[1])),
            f"the table holds the ratings of {len(people):,} users, and an import is one person's",
            cure=["Keep only your own rows, or give the table to ", Command("load"), "."],
        )
