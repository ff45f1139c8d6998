"""Which format a person's file, zip, folder or data frame is in, going by what it holds."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import pandas as pd

from loader import typed
from loader.cells import NoRowsError, Table
from loader.errors import DataError, UsageError
from loader.files import File, files_in, files_of
from loader.personal import columns, exported, imdb, letterboxd, limits, movielens, own_table, records, trakt
from loader.personal.imported import NOT_SEEN, Imported, only_a_list

T = TypeVar("T")

SCALES = {"Letterboxd": 5, "IMDb": 10, "MovieLens": 5, "Trakt": 10, "Reelgraph": 5}


def read(source: str | Path | File | pd.DataFrame, *, scale: float | None = None) -> Imported:
    """One entry for each film that `source` says was seen or rated. `scale` is the top of a typed table's."""
    if scale is not None and not 0 < scale < math.inf:
        raise UsageError(f"--scale is the highest rating there can be, such as 10; {scale:g} is not one.")
    if isinstance(source, pd.DataFrame):
        name = "the data frame"
        limits.check_rows(name, len(source))
        result = _from_table(_table(source), scale, guarded=False)
    elif isinstance(source, File):
        name = source.name
        result = _from_files(name, files_of(source), scale)
    else:
        name = str(source)
        result = _from_files(name, files_in(Path(source).expanduser()), scale)

    if not result.entries and NOT_SEEN in result.skipped:
        raise only_a_list(name)
    if scale is not None and scale != (fixed := SCALES.get(result.format, scale)):
        raise UsageError(f"{name} is from {result.format}, which rates out of {fixed}. Leave out --scale.")
    return result


def _from_files(name: str, files: Mapping[str, File], scale: float | None) -> Imported:
    if len(files) == 1:
        return _from_file(limits.in_memory(*files.values()), scale)

    tables = _with_rows(_table, (files[key] for key in letterboxd.FILES if key in files))
    if tables and all(map(letterboxd.fits, tables.values())):
        return letterboxd.read(list(tables.values()))
    lists = _with_rows(records.parse, (file for key, file in files.items() if trakt.FILES.fullmatch(key)))
    if lists and all(map(trakt.fits, lists.values())):
        return trakt.read(lists)
    if not tables and "watchlist.csv" in files:
        raise only_a_list(name)
    raise DataError(f"{name} is not a Letterboxd or Trakt export with films in it. Give one file of ratings.")


def _with_rows(parse: Callable[[File], T], files: Iterable[File]) -> dict[str, T]:
    """An export has all of its files, even those that the person never put anything in."""
    parsed, size = {}, 0
    for file in files:
        limits.check_bytes(f"The export up to {file.name}", size := size + file.size)
        with suppress(NoRowsError):
            parsed[file.name] = parse(limits.in_memory(file))
    return parsed


def _from_file(file: File, scale: float | None) -> Imported:
    if records.is_json(file):
        return _from_json(file)
    if file.suffix == ".parquet":  # its size says nothing of what it unpacks to
        raise DataError(f"{file.name}: .parquet files cannot be imported. Save it as .csv or .xlsx.")
    tables, failures = [], []
    for sheet in typed.sheets(file, limits.MAX_BYTES):
        try:
            tables.append(_table(sheet))
        except (typed.NoHeaderError, NoRowsError) as error:
            failures.append(error)
    if not tables:
        raise failures[0]
    best = min(tables, key=lambda table: (columns.is_watchlist(table.name), "rating" not in table))
    result = _from_table(best, scale, guarded=True)
    result.notes.extend(
        f"{table.name} was left out, with its rows: {len(table):,}. One sheet is imported at a time."
        for table in tables
        if table is not best
    )
    return result


def _from_json(file: File) -> Imported:
    found = records.parse(file)
    if exported.fits(found[0]):
        paths = {column: [column] for column in exported.COLUMNS}
        return exported.read(records.as_table(file.name, found, paths), guarded=False)
    if trakt.fits(found):
        return trakt.read({file.name: found})
    raise DataError(f"{file.name} is JSON, but not as Trakt or `export` writes it. Save it as a table.")


def _table(source: File | pd.DataFrame) -> Table:
    return limits.checked(typed.read_table(source, columns.HEADINGS))


def _from_table(table: Table, scale: float | None, *, guarded: bool) -> Imported:
    if "user" not in table:  # no export has one, and a typed table's is checked
        if exported.fits(table.columns):
            return exported.read(table, guarded=guarded)
        if letterboxd.fits(table):
            return letterboxd.read([table])
        if imdb.fits(table):
            return imdb.read(table)
        if movielens.fits(table):
            return movielens.read(table)
    return own_table.read(table, scale)
