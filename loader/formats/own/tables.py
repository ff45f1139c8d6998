"""A user's own tables: ratings or views, movies and credits, each recognised by its columns."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import PurePath

import pandas as pd
import pyarrow as pa

from loader.core.errors import DataError, UsageError
from loader.core.messages import Message, Option
from loader.core.notes import note_count
from loader.core.properties import Properties
from loader.core.schema import GENRE, MOVIE_COLUMNS, Kind
from loader.formats.assemble import Source, assemble, described, listed
from loader.formats.facts import unbracketed
from loader.formats.own import credits, events, logs, movie_ids, properties
from loader.formats.own import facts as own_facts
from loader.formats.own.events import NAMING
from loader.tables import films, reader, values
from loader.tables.cells import Table
from loader.tables.files import File
from loader.tables.options import Options
from loader.tables.sheets import sheets
from loader.titles.matching import TitleIndex

FACTS = ("title", "year", "imdb_id", "tmdb_id", "genres", *credits.NAMED_BY_ROLE)


def read(
    name: str,
    parts: Sequence[File | Table | pd.DataFrame],
    *,
    rated: bool,
    options: Options,
    stored: TitleIndex | None = None,
) -> Source:
    """Read tables that belong together; their ratings and views too if `rated`. Properties stay text.

    Rows may name the movies of `stored`. A movie then has only what the tables say of it, perhaps no title.
    """
    notes: list[str] = []
    event_tables, movie_tables, tag_logs = _by_role(
        name, _tables(name, parts, options.names, notes), notes, rated=rated, adding=bool(stored)
    )
    if not stored:
        events.refuse_several(name, event_tables)
    keyed: list[tuple[Table, pd.Series[str]]] = []
    facts: list[pd.DataFrame] = []
    own: Properties = {}
    themes = own_facts.Themes(notes)

    def identified(table: Table, *columns: str) -> tuple[Table, pd.Categorical[str]]:
        """The table with just these columns and its movies', and each row's movie."""

        @cache
        def listed() -> list[TitleIndex]:
            indexes = [TitleIndex.build(_titled(_movies(facts)).sort_values("movie_id"))] if facts else []
            return [stored, *indexes] if stored else indexes

        table = films.with_roles(table, partial(movie_ids.holds_ids, listed=listed))
        table = table.only("movie_id", *FACTS, *columns)
        return table, movie_ids.of_rows(table, listed, notes)

    def include(table: Table, rows: pd.Categorical[str], lists_movies: bool = True) -> None:
        ids = pd.Series(rows, dtype="string")
        keyed.append((table, ids))
        if lists_movies:
            facts.append(_facts(table, ids, stored).assign(**own_facts.columns(table, notes)))
            themes.read(table, ids)

    def include_once(table: Table, rows: pd.Categorical[str]) -> None:
        first = ~pd.Series(rows.codes).duplicated().to_numpy()
        include(table.where(first), rows[first])

    for table in movie_tables:
        is_list = credits.is_list(table)
        table, ids = identified(table, *credits.columns(table))
        table = table if is_list else own_facts.with_columns(table)
        kept = {} if is_list else properties.columns(table)
        notes.append(reader.describe(table, kept=kept))
        include(table, ids, lists_movies=bool(stored) or not event_tables or not is_list)
        properties.read(table, kept, keyed[-1][1], own)
        if not is_list and set(table.columns) - {*films.KEYS, "tags"}:  # tags may have a row each
            repeats = len(ids) - len(ids.categories)
            note_count(notes, repeats, f"Rows of {table.name} merged, as their movie repeats")

    found, scale = [], None
    while event_tables:
        table = events.settled(event_tables.pop(0), bool(options.names), notes)
        table, ids = identified(table, *events.columns(table))
        if stored or not facts or table.first_of(*FACTS):
            include_once(table, ids)
        part, top = events.read(table, ids, options, notes, adding=bool(stored))
        found.append(part)
        scale = scale or top
        del table  # on ML-32M its text is over a gigabyte, which sorting needs
        pa.default_memory_pool().release_unused()

    for table in tag_logs:
        table, ids = identified(table)
        if stored or not found or not facts:
            include_once(table, ids)
        themes.read_log(own_facts.with_columns(table), pd.Series(ids, dtype="string"))

    rows, movies = events.together(found, notes) if found else None, _movies(facts)
    links = _genres(keyed) | themes.links() | credits.read(keyed, notes)
    dataset = assemble(name, notes, movies if stored else _titled(movies), rows, links)
    return Source(replace(dataset, properties=own, scale=scale, is_own=True))


def holds_views(part: File | pd.DataFrame) -> bool:
    with suppress(DataError):  # reading it will say what is wrong
        return any(map(logs.is_log, _tables("", [part], [], [])))
    return False


def tables_among(files: Mapping[str, File]) -> list[File]:
    """The files of a folder that may be tables."""
    return [
        file
        for key, file in files.items()
        if len(files) == 1 or (file.suffix in reader.SUFFIXES and not key.startswith(("readme", "licen")))
    ]


def _tables(
    name: str, parts: Sequence[File | Table | pd.DataFrame], columns: list[str], notes: list[str]
) -> list[Table]:
    """A part that is a `Table` has been read with the `columns` already."""
    tables, headless = [part for part in parts if isinstance(part, Table)], []
    unread = [part for part in parts if not isinstance(part, Table)]
    found = [sheet for part in unread for sheet in (sheets(part) if isinstance(part, File) else [part])]
    meant = _meant_by_columns(name, found) if columns and not tables else None
    for sheet in found:
        try:
            tables.append(reader.read_table(sheet, columns if sheet is meant else ()))
        except reader.NoHeaderError as error:
            headless.append((sheet, error))
        except DataError as error:
            if len(parts) == len(found) == 1 or not _short_name(sheet).startswith(
                "tags."
            ):  # ratings do without tags
                raise
            notes.append(Message("Not used: ", error.message))
    if headless and not any("user" in table or table.first_of(*NAMING) for table in tables):
        raise headless[0][1]
    notes.extend(Message("Not used: ", error.message) for _, error in headless)
    return tables


def _meant_by_columns(name: str, parts: Sequence[File | pd.DataFrame]) -> File | pd.DataFrame:
    """`--columns` is for the ratings or views, which among several tables must be told by their name."""
    if len(parts) > 1:
        parts = [part for part in parts if re.search("rating|view|event", _short_name(part))]
    if len(parts) != 1:
        raise UsageError(
            Option("columns"), " is for the table of ratings.", cure=f"In {name}, call that one ratings."
        )
    return parts[0]


def _short_name(part: File | pd.DataFrame) -> str:
    return PurePath(part.name).name.lower().split(" [")[-1] if isinstance(part, File) else ""


def _by_role(
    name: str, tables: list[Table], notes: list[str], *, rated: bool, adding: bool
) -> tuple[list[Table], list[Table], list[Table]]:
    """The tables of ratings and views, if they are wanted; those about movies; and those of users' tags."""
    if not tables:
        raise DataError(f"{name} holds no MovieLens or HetRec files, and no table of user, movie and rating.")
    tag_logs = [table for table in tables if own_facts.is_tag_log(table) and table.first_of(*NAMING)]
    tables = [table for table in tables if not any(table is log for log in tag_logs)]
    event_tables, movie_tables = events.among(tables, adding=adding) if rated else [], []
    for table in (_about_movies(table) for table in tables if not any(table is own for own in event_tables)):
        has_facts = table.first_of(*FACTS) or sum(map(bool, table.header)) > 1
        if "user" not in table and table.first_of(*NAMING) and has_facts:
            movie_tables.append(table)
        else:
            notes.append(f"Not used: {table.name}, as its columns are not those of movies or credits.")
    if not (event_tables or movie_tables or tag_logs):
        raise tables[0].error(-1, "a table of movies needs a movie column, and titles, genres or credits")
    # A table with both ids and titles goes first, as it says which movies the others' titles mean.
    movie_tables.sort(
        key=lambda t: (credits.is_list(t), sum(key in t for key in ("movie_id", "movie", "title")) < 2)
    )
    return event_tables, movie_tables, tag_logs


def _about_movies(table: Table) -> Table:
    """Settle "name" and "id" in a table that has no ratings to load."""
    if credits.is_list(table):
        return table.renamed("name", "person")
    if "movie" not in table and table.first_of(*FACTS, "name"):
        table = table.renamed("id", "movie_id")
    if table.first_of("movie_id", "movie", "year", "genres"):  # names alone may be people's
        table = table.renamed("name", "title")
    return table


def _movies(facts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """A row for each movie, with the first thing that any table says of it."""
    movies = pd.concat(facts).groupby("movie_id", as_index=False, sort=False).first()
    return movies.reindex(columns=list(MOVIE_COLUMNS))


def _titled(movies: pd.DataFrame) -> pd.DataFrame:
    untitled = movies[movies["title"].isna()]
    from_ids = described(untitled["movie_id"], untitled["movie_id"]).set_axis(untitled.index)
    return movies.fillna({column: from_ids[column] for column in ("title", "year", "aliases")})


def _facts(table: Table, ids: pd.Series[str], stored: TitleIndex | None) -> pd.DataFrame:
    raw = table.text("title").str.normalize("NFC")
    raw = raw[raw != ""]
    facts = described(ids[raw.index], raw).set_axis(raw.index).reindex(ids.index).assign(movie_id=ids)
    if "year" in table:
        facts["year"] = values.years(table, "year").fillna(facts["year"])
    if "imdb_id" in table:
        facts["imdb_id"] = values.imdb_ids(table, "imdb_id")
    if "tmdb_id" in table:
        facts["tmdb_id"] = values.whole_numbers(table, "tmdb_id").astype("string")
    if stored and "movie_id" not in table:  # there, a title only finds its film, and does not rename it
        facts.loc[[stored.ids.find(id_) is not None for id_ in ids], ["title", "year", "aliases"]] = None
    elif stored and properties.has_release_dates(table):  # which may be those of a later release
        known = map(stored.ids.find, ids)
        facts.loc[[movie is not None and stored.years[movie] > 0 for movie in known], "year"] = None
    return facts


def _genres(keyed: Sequence[tuple[Table, pd.Series[str]]]) -> dict[Kind, pd.DataFrame]:
    found = [
        listed(ids, unbracketed(table.text("genres")), "[|,;]", "genre")
        for table, ids in keyed
        if "genres" in table
    ]
    return {GENRE: pd.concat(found, ignore_index=True)} if found else {}
