"""The one reader of tables as people type or save them: it finds the header, and what each column is.

table = read_table(file_at(path)).only("title", "year")
notes.append(describe(table))
"""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from loader.core.errors import DataError
from loader.core.messages import Option
from loader.core.notes import some
from loader.tables import sheets, values
from loader.tables.cells import PREVIEW, NoRowsError, Table, split
from loader.tables.files import File
from loader.tables.headings import meanings, plain

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".parquet")
NO_SEPARATOR = "\x1f"  # for a table of one column, whose cells may hold commas
SEPARATORS = (",", ";", "\t", "|", " ")
FRAME_NAME = "reelgraph_name"  # in a frame's `attrs`, what messages call it
HEADER_WITHIN = 50  # lines
SAID = {"rated_at": "date", "watched": "date", "uri": "address"}  # what `describe` calls these columns
NEVER_WORDS = ("rating", "liked", "year", "imdb_id", "tmdb_id")  # so a word there is a heading


class NoHeaderError(DataError):
    """No heading is a known one, so this may be a table of something else."""


class _Start(NamedTuple):
    skip: int  # the lines before the first row
    separator: str
    header: list[str]


def read_table(source: File | pd.DataFrame, columns: Sequence[str] = ()) -> Table:
    """The known columns of a text file, a sheet, a Parquet file or a frame. `columns` overrules a header."""
    if isinstance(source, pd.DataFrame):
        return _from_frame(source.attrs.get(FRAME_NAME, "the data frame"), source, columns)
    if source.suffix == ".parquet":
        return _from_frame(source.name, sheets.parquet(source), columns)
    return _from_text(source, columns)


def describe(table: Table, scale: str = "", kept: Mapping[int, str] = {}) -> str:
    """A line that says which column was taken for what, on what `scale`, and which were `kept` or ignored."""
    taken = {table.positions[column][0]: column for column in table.columns}

    def told(at: int) -> str:
        heading, meaning = table.header[at], SAID.get(taken[at], taken[at].replace("_", " "))
        words = heading if plain(heading) in (plain(meaning), plain(taken[at])) else f"{heading} as {meaning}"
        return f"{words} ({scale})" if scale and taken[at] in ("rating", "liked") else words

    parts = [f"took {', '.join(map(told, sorted(taken)))}"]
    if kept:
        parts.append(f"kept {some(list(kept.values()), 8, ', ')}")
    if ignored := [
        heading for at, heading in enumerate(table.header) if heading and at not in {*taken, *kept}
    ]:
        parts.append(f"ignored {some(ignored, 8, ', ')}")
    return f"{PurePath(table.name).name}: {'; '.join([*parts, *table.remarks])}."


def _from_text(file: File, columns: Sequence[str]) -> Table:
    text, encoding = file.decoded()
    utf8 = text.encode()
    del text  # a gigabyte on ML-32M
    if utf8.startswith(b"```"):  # copied from a chat or a README
        utf8 = re.sub(rb"(?m)^```\w*", b"", utf8)
    lines = [line.decode(errors="ignore") for line in utf8[:100_000].splitlines()[:HEADER_WITHIN]]
    skip, separator, header = (
        _by_columns(file.name, lines, columns) if columns else _by_header(file.name, lines)
    )
    # Some programs end the header with a separator and not the rows, or the other way about.
    row = next((fields for line in lines[skip:] if any(fields := _fields(line, separator))), header)
    if not any(header[len(row) :]) and not any(row[len(header) :]):
        header = (header + [""] * len(row))[: max(len(row), len(columns))]
    if f'{separator} "'.encode() in utf8[:100_000]:
        utf8 = _without_space_before_quotes(utf8, separator)

    positions = meanings(columns or header)
    first = {column: tied[0] for column, tied in positions.items()}
    table = split(file.name, utf8, separator, header, first, skip=skip, typed=True)
    if skip and f"{separator} " in lines[skip - 1]:  # spaced like the header, so not as part of the cells
        table = replace(table, columns={name: pc.utf8_ltrim(c, " ") for name, c in table.columns.items()})
    remarks = [f"the header is line {skip}"] if skip > 1 else []
    if not encoding.startswith(("utf", "ascii")):
        remarks.append(f"read as {encoding}")
    # A column that has cells and no heading is ignored too, and must be named as that.
    header = [
        heading or (f"column {at + 1}" if any(cells) else "")
        for at, (heading, cells) in enumerate(zip(header, table.preview, strict=True))
    ]
    return replace(table, header=header, positions=positions, remarks=remarks)


def _by_header(name: str, lines: Sequence[str]) -> _Start:
    """The header is the line, and the separator is the one, that gives the most known headings."""
    starts = []
    for number, line in enumerate(lines):
        cuts = {mark: fields for mark in SEPARATORS[:-1] if len(fields := _fields(line, mark)) > 1}
        # Within a list of titles, "Film" is one of them.
        if not cuts and meanings([line]) and (number < 2 or not lines[number - 1].strip(' "')):
            cuts = {NO_SEPARATOR: _fields(line, NO_SEPARATOR)}
        elif not cuts and len(meanings(words := line.split())) == len(words) > 1:
            cuts = {" ": words}
        starts += [_Start(number + 1, mark, fields) for mark, fields in cuts.items()]
    best = max(filter(_could_be_header, starts), key=lambda start: len(meanings(start.header)), default=None)
    if best is None:
        raise _no_header(f"{name}, line 1")
    return best


def _could_be_header(start: _Start) -> bool:
    """One known word beside a number, as in "Film,4", is a row."""
    has_number = any(re.fullmatch(r"[\d.,]+", cell) for cell in start.header)
    return len(meanings(start.header)) >= (2 if has_number else 1)


def _by_columns(name: str, lines: Sequence[str], columns: Sequence[str]) -> _Start:
    """The separator is the one that most often gives as many fields as `columns`. There may be no header."""

    def fits(line: str, separator: str) -> bool:
        fields = _fields(line, separator)
        return len(fields) >= len(columns) and not any(fields[len(columns) :])

    filled = [number for number, line in enumerate(lines) if line.strip("".join(SEPARATORS) + '"')]
    if not filled:
        raise NoRowsError(f"{name} has no rows.")
    marks = [mark for mark in SEPARATORS[:-1] if mark in "".join(lines)] or [" "]
    marks = marks if len(columns) > 1 else [NO_SEPARATOR]
    separator = max(marks, key=lambda mark: sum(fits(line, mark) for line in lines))
    fitting = [number for number in filled if fits(lines[number], separator)]
    if not fitting:
        raise _wrong_count(name, columns, len(_fields(lines[filled[-1]], separator)))
    # A line with one cell may be the table's title, above its header.
    number = next((at for at in fitting if sum(map(bool, _fields(lines[at], separator))) > 1), fitting[0])
    fields = _fields(lines[number], separator)
    if _is_header(fields, columns):
        return _Start(number + 1, separator, fields)
    return _Start(0, separator, [f"column {at + 1}" for at in range(len(columns))])


def _is_header(fields: Sequence[str], columns: Sequence[str]) -> bool:
    cells = [fields[at].lower() for column, (at, *_) in meanings(columns).items() if column in NEVER_WORDS]
    words = [cell for cell in cells if re.match(r"(?!tt\d|http)[^\W\d½]", cell)]
    if set(words) - {*values.MISSING, *values.YES, *values.NO}:
        return True
    known = meanings(fields).keys()
    return len(known) > 1 or (not any(cells) and not known.isdisjoint(["title", "movie", "name", "movie_id"]))


def _fields(line: str, separator: str) -> list[str]:
    return [field.strip() for field in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _without_space_before_quotes(utf8: bytes, separator: str) -> bytes:
    """Arrow honours a quote only at the very start of a cell, and people type `ann, "Matrix, The", 5`."""
    return re.sub(
        rb'(?:^|(?<=%b)) *("(?:[^"]|"")*")' % re.escape(separator).encode(), rb"\1", utf8, flags=re.M
    )


def _from_frame(name: str, frame: pd.DataFrame, columns: Sequence[str]) -> Table:
    if any(level and level not in frame for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    header = [str(heading) for heading in frame.columns]
    if columns and len(columns) != len(header):
        raise _wrong_count(name, columns, len(header))
    if not (positions := meanings(columns or header)):
        raise _no_header(name)

    def cells_at(at: int) -> pa.ChunkedArray:
        try:
            return sheets.as_text(frame.iloc[:, at])
        except (pa.ArrowException, UnicodeError, OverflowError) as error:
            raise DataError(f"{name} has cells that are not text, numbers or dates: {error}.") from error

    def place(row: int) -> str:
        return "header" if row < 0 else f"row {row + 1}"

    cells = {column: cells_at(tied[0]) for column, tied in positions.items()}
    preview = [list(map(str, column.dropna())) for _, column in frame.head(PREVIEW).items()]
    table = Table(name, cells, place, header, positions, preview, cells_at=cells_at)
    if not (table := table.without_empty_rows()):
        raise NoRowsError(f"{name} has no rows.")
    return table


def _no_header(place: str) -> NoHeaderError:
    rated, named = Option("columns", "user,movie,rating"), Option("columns", "title,year")
    cure = "Add one, or name them in order, as in ", rated, " or ", named, "."
    return NoHeaderError(f"{place}: there is no header that names the columns.", cure=cure)


def _wrong_count(name: str, columns: Sequence[str], found: int) -> DataError:
    cause = f"{name} has {found} columns, and ", Option("columns"), f" names {len(columns)}."
    return DataError(*cause, cure="Write - for each one to skip.")
