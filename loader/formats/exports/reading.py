"""Which format a person's file, zip, folder or data frame is in, going by what it holds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import pandas as pd

from loader.core.errors import DataError, UsageError
from loader.core.messages import Message, Option
from loader.formats.exports import exported, imdb, letterboxd, limits, movielens, own_table, records, trakt
from loader.formats.exports.imported import AS_SEEN, Imported, Skip, only_a_list
from loader.tables import ratings, reader
from loader.tables.cells import NoRowsError, Table
from loader.tables.files import File, Folder, Location, files_in, files_of
from loader.tables.options import Options
from loader.tables.seen import is_watchlist
from loader.tables.sheets import sheets

T = TypeVar("T")


def read(source: Location | File | Folder, options: Options, *, seen: bool = False) -> Imported:
    """One entry for each film that `source` says was seen or rated. With `seen`, a list's films were seen."""
    if isinstance(source, pd.DataFrame):
        name = "the data frame"
        limits.check_rows(name, len(source))
        result = _from_table(_table(source, options.names), options, seen, guarded=False)
    else:
        name, files = _opened(source)
        if [file.suffix for file in files.values()] == [".zip"]:  # a folder that holds the download
            name, files = _opened(limits.in_memory(*files.values()))
        result = _from_files(name, options.encoded(files), options, seen)

    if not result.entries:
        if Skip.NOT_SEEN in result.skipped:
            raise only_a_list(name)
        causes = "; ".join(f"{cause}: {count:,}" for cause, count in result.skipped.items())
        raise DataError(f"{name} has no film to import. Skipped rows, {causes}.")
    if Skip.NOT_SEEN in result.skipped and not seen:
        result.notes.append(
            Message("If you have seen the films that are only on a list, give ", AS_SEEN, ".")
        )
    return result


def letterboxd_tables(files: Mapping[str, File]) -> list[Table]:
    """The tables of an export that have films; or none, if these files are not Letterboxd's."""
    tables = list(_with_rows(_table, _letterboxds(files)).values())
    return tables if all(map(letterboxd.fits, tables)) else []


def _letterboxds(files: Mapping[str, File]) -> list[File]:
    return [files[key] for key in letterboxd.FILES if key in files]


def _opened(source: str | Path | File | Folder) -> tuple[str, Mapping[str, File]]:
    if isinstance(source, Folder):
        return source
    if isinstance(source, File):
        return source.name, files_of(source, 2)
    return str(source), files_in(Path(source).expanduser(), 2)


def _from_files(name: str, files: Mapping[str, File], options: Options, seen: bool) -> Imported:
    if len(files) == 1:
        return _from_file(limits.in_memory(*files.values()), options, seen)
    if options.names or seen:
        raise UsageError(Option("columns"), " and ", AS_SEEN, f" are for one file, and {name} holds several.")

    if tables := letterboxd_tables(files):
        return letterboxd.read(tables)
    lists = _with_rows(records.parse, (file for key, file in files.items() if trakt.FILES.fullmatch(key)))
    if lists and all(map(trakt.fits, lists.values())):
        return trakt.read(lists)
    if "watchlist.csv" in files and not _with_rows(_table, _letterboxds(files)):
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


def _from_file(file: File, options: Options, seen: bool) -> Imported:
    if records.is_json(file):
        if options.names:
            raise UsageError(Option("columns"), f" is for a table, and {file.name} is JSON.")
        return _from_json(file, seen)
    if file.suffix == ".parquet":  # its size says nothing of what it unpacks to
        raise DataError(f"{file.name}: .parquet files cannot be imported. Save it as .csv or .xlsx.")
    tables, failures = [], []
    for sheet in sheets(file, limits.MAX_BYTES):
        try:
            tables.append(_table(sheet, options.names))
        except (reader.NoHeaderError, NoRowsError) as error:
            failures.append(error)
    if not tables:
        raise failures[0]
    best = min(tables, key=lambda table: (is_watchlist(table.name), not table.first_of(*ratings.COLUMNS)))
    result = _from_table(best, options, seen, guarded=True)
    result.notes.extend(
        f"{table.name} was left out, with its rows: {len(table):,}. One sheet is imported at a time."
        for table in tables
        if table is not best
    )
    return result


def _from_json(file: File, seen: bool) -> Imported:
    found = records.parse(file)
    if exported.fits(found[0]):
        return exported.read(records.flat_table(file.name, found, exported.COLUMNS), guarded=False)
    if trakt.fits(found):
        return trakt.read({file.name: found}, seen=seen)
    raise DataError(f"{file.name} is JSON, but not as Trakt or Reelgraph writes it. Save it as a table.")


def _table(source: File | pd.DataFrame, names: Sequence[str] = ()) -> Table:
    return limits.checked(reader.read_table(source, names))


def _from_table(table: Table, options: Options, seen: bool, *, guarded: bool) -> Imported:
    if "user" not in table and not options.names:  # no export has a user, and a typed table's is checked
        if exported.fits(table.columns):
            return exported.read(table, guarded=guarded)
        if letterboxd.fits(table):
            return letterboxd.read([table], seen=seen)
        if imdb.fits(table):
            return imdb.read(table, seen=seen)
        if movielens.fits(table):
            return movielens.read(table, seen=seen)
    return own_table.read(table, options.scale, seen=seen, named_columns=bool(options.names))
