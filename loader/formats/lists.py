"""Small tables that name things already loaded: pairs to predict, and watchlists."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from loader.core.entry import Entry
from loader.core.errors import DataError, NotFoundError
from loader.core.notes import some
from loader.core.packed import Array
from loader.formats.exports import records, trakt
from loader.tables import films
from loader.tables.cells import NoRowsError, Table, without_point
from loader.tables.files import File, Location, file_at, files_in
from loader.tables.reader import NoHeaderError, describe, read_table
from loader.tables.sheets import sheets
from loader.titles import parsing
from loader.titles.identity import is_same
from loader.titles.matching import Match, TitleIndex

WATCHLIST = re.compile(r"watchlist\.csv|(lists[/-])?watchlist(-movies)?(-\d+)?\.json")  # in a whole export


def read_pairs(
    source: Location, index: TitleIndex, is_user: Callable[[str], bool], notes: list[str]
) -> list[tuple[str, int]]:
    """Each row's user and movie."""
    try:
        table = _with_roles(_first_sheet(_part(source)), index).only("user", *films.COLUMNS)
    except NoHeaderError as error:
        raise DataError(f"{_name(source)} has no header. Give it one, such as user,movie id.") from error
    users = table.ids(table.require("user"))
    known = users.categories.map(is_user).to_numpy(bool)
    table.refuse("user", ~known[users.codes], "there is no user {}")

    firsts, rows = films.distinct(table)
    named = films.entries(firsts)
    matches = [_match(film, index) for film in named]
    movies = []
    for row, (film, match) in enumerate(zip(named, matches, strict=True)):
        if match.movie is None:
            raise _not_found(firsts, row, film, index)
        movies.append(match.movie)
    notes += [describe(table), *_taken(named, matches, index)]
    return [(user, movies[row]) for user, row in zip(users, rows.tolist(), strict=True)]


def read_watchlist(source: Location, index: TitleIndex, notes: list[str]) -> Array:
    """The movies in a table of films, a Letterboxd or Trakt watchlist, or a plain list of titles."""
    tables = [_with_roles(table, index).only(*films.COLUMNS, "kind") for table in _watchlists(source)]
    named, others = [], 0
    for table in tables:
        unwanted = films.are_not_films(table) | films.are_nameless(table)
        named += films.entries(table.where(~unwanted))
        others += int(unwanted.sum())
    matches = [_match(film, index) for film in named]
    missing = [_label(film) for film, match in zip(named, matches, strict=True) if match.movie is None]
    if len(missing) == len(named):
        examples = f", such as {some(missing)}" if missing else ""
        cause = f"No row of {_name(source)} names one film in the catalogue{examples}."
        raise DataError(cause, cure=index.last_year_note)
    if missing:
        notes.append(f"Of the watchlist, {len(missing):,} matched no one film: {some(missing)}.")
    if others:
        notes.append(f"Rows of the watchlist skipped, as they name no film: {others:,}.")
    notes += [*map(describe, tables), *_taken(named, matches, index)]
    return np.array([match.movie for match in matches if match.movie is not None], int)


def _name(source: Location) -> str:
    return "the data frame" if isinstance(source, pd.DataFrame) else str(source)


def _part(source: Location) -> File | pd.DataFrame:
    return source if isinstance(source, pd.DataFrame) else file_at(Path(source).expanduser())


def _watchlists(source: Location) -> list[Table]:
    if isinstance(source, pd.DataFrame):
        return [read_table(source)]
    files = files_in(Path(source).expanduser(), depth=2)
    wanted = [file for key, file in files.items() if len(files) == 1 or WATCHLIST.fullmatch(key)]
    if not wanted:
        raise DataError(f"{source} has no watchlist.csv or watchlist.json.")
    return list(map(_watchlist, wanted))


def _watchlist(file: File) -> Table:
    if records.is_json(file):
        found = records.parse(file)
        if trakt.fits(found):
            return trakt.as_table(file.name, found)
        return records.flat_table(file.name, found, films.COLUMNS)
    with suppress(NoHeaderError):
        if (table := _first_sheet(file)).first_of(*films.KEYS, "movie", "name", "id"):
            return table
    return read_table(sheets(file)[0], ["title"])


def _first_sheet(source: File | pd.DataFrame) -> Table:
    """The first sheet that has a header and rows."""
    if isinstance(source, pd.DataFrame):
        return read_table(source)
    *earlier, last = sheets(source)
    for sheet in earlier:
        with suppress(NoHeaderError, NoRowsError):
            return read_table(sheet)
    return read_table(last)


def _with_roles(table: Table, index: TitleIndex) -> Table:
    if "user" in table and "movie_id" in table:
        table = table.renamed("name", "user_name")
    table = films.with_roles(table, partial(_holds_ids, index=index))
    if not table.first_of(*films.KEYS) and "user" not in table:
        table = table.renamed("id", "movie_id")
    table.require("movie", *films.KEYS)
    return table


def _holds_ids(table: Table, index: TitleIndex) -> bool:
    """Whether a "movie" column holds ids. One title that is no id makes them all titles, "300" included."""
    cells = without_point(table.distinct("movie")[0])
    by_id = {cell: index.ids.find(cell) for cell in cells if cell}

    def by_title(cell: str) -> int | None:
        match = index.match(cell)
        return match.likely if match.movie is None else match.movie

    unknown = [cell for cell, movie in by_id.items() if movie is None]
    if len(unknown) == len(by_id) or any(index.is_id(cell) or by_title(cell) is not None for cell in unknown):
        return False
    if unknown or any(by_title(cell) is None for cell in by_id):
        return True
    if "year" not in table and any(by_title(cell) != movie for cell, movie in by_id.items()):
        raise films.titles_or_ids(table)
    return "year" not in table


def _match(film: Entry, index: TitleIndex) -> Match:
    movie = index.ids.find(film.movie_id) if film.movie_id else None
    if movie is not None and _agrees(film, movie, index):
        return Match(movie)
    if index.is_id(film.title):
        with suppress(NotFoundError):
            return Match(index.resolve(film.title))
        return Match(None)
    aliases = [film.original_title] if film.original_title else []
    return index.match(film.title, film.year, film.imdb_id, film.tmdb_id, aliases)


def _agrees(film: Entry, movie: int, index: TitleIndex) -> bool:
    """Whether a row's id can stand. Ids differ between data sets, so the row's title or IMDb id overrules."""
    listed = index.identity(movie)._replace(title=index.titles[movie])
    title = parsing.parse(film.title).title or listed.title
    typed = film.identity._replace(title=title, year=film.year or listed.year)
    return listed.title == film.movie_id or is_same(typed, listed)


def _label(film: Entry) -> str:
    return film.label if film.title or film.imdb_id or film.tmdb_id else f"id:{film.movie_id}"


def _not_found(table: Table, row: int, film: Entry, index: TitleIndex) -> DataError:
    if film == Entry("", film.year):
        return table.error(row, "the movie is empty")
    try:
        index.resolve(_label(film))
    except NotFoundError as error:
        place = f"{table.name}, {table.place(row)}: "
        return DataError(place, error.cause, cure=error.cure, candidates=error.candidates, given=error.given)
    return table.error(row, f"no movie is {_label(film)} and has that row's ids")


def _taken(named: Sequence[Entry], matches: Sequence[Match], index: TitleIndex) -> list[str]:
    """Notes on the films that were taken for rows that leave room for doubt."""
    doubted, undated = [], []
    for film, match in zip(named, matches, strict=True):
        if match.movie is None:
            continue
        if match.doubt:
            doubted.append(f"{film.label} as {index.label(match.movie)}")
        elif film == Entry(film.title) and index.years[match.movie] and not index.is_id(film.title):
            undated.append(index.label(match.movie))
    found = {"Taken with a doubt": doubted, "Taken for titles with no year": undated}
    return [f"{what}: {some(labels, 5)}." for what, labels in found.items() if labels]
