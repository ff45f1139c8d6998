"""Tables as people type or save them: any separator, header spelling or encoding; workbooks; data frames.

table = read_table(file_at(path), {"user": ["user", "user id"], "rating": ["rating", "stars"]})
stars = values.numbers(table, table.require("rating"))
"""

from __future__ import annotations

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from loader.cells import Table, split
from loader.errors import DataError
from loader.files import BAD_ZIP, MAX_BYTES, File, check_size

# For each column, the headings that mean it, best first. Case, spaces and punctuation don't count.
Headings = Mapping[str, Sequence[str]]

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".parquet")
SEPARATORS = ",;\t| "
HEADER_WITHIN = 50  # lines
MAX_ROWS = 200_000_000


class NoHeaderError(DataError):
    """No heading is one of those asked for, so this may be a table of something else."""


def read_table(source: File | pd.DataFrame, headings: Headings) -> Table:
    """The columns that `headings` knows, as text. Of a workbook, the first sheet that has any."""
    if isinstance(source, pd.DataFrame):
        return _from_frame("the data frame", source, headings)
    if source.suffix == ".parquet":
        return _from_frame(source.name, _parquet(source), headings)
    for sheet in sheets(source):
        if table := _from_text(sheet, headings):
            return table
    raise _no_header(source.name, headings)


def sheets(file: File, max_bytes: int = MAX_BYTES) -> list[File]:
    """Each sheet of a workbook as a CSV file whose lines are its rows. Any other file is one sheet."""
    if file.suffix in (".xls", ".ods", ".numbers", ".gz", ".json"):
        raise DataError(f"{file.name}: {file.suffix} files cannot be read. Save it as .csv or .xlsx.")
    if file.suffix != ".xlsx":
        return [file]
    import openpyxl  # slow to import, and seldom needed

    packed = file.read()
    try:
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            size = sum(part.file_size for part in archive.infolist())
        check_size(file.name, size, len(packed))
        if size > max_bytes:
            raise _too_large(file.name, max_bytes)
        book = openpyxl.load_workbook(io.BytesIO(packed), read_only=True, data_only=True)
        for sheet in book:
            sheet.reset_dimensions()  # some programs record them wrongly
        return [_as_csv(f"{file.name} [{sheet.title}]", sheet.values, max_bytes) for sheet in book]
    except (*BAD_ZIP, LookupError, TypeError, AttributeError, SyntaxError, OSError) as error:
        raise DataError(f"{file.name} is not a whole Excel workbook. Save it again.") from error


def _as_csv(name: str, rows: Iterable[Sequence[Any]], max_bytes: int) -> File:
    cells, width = [], 1
    for row in rows:
        cells.append(["" if value is None else " ".join(str(value).splitlines()) for value in row])
        width = max(width, len(row))
        if len(cells) * width > max_bytes:  # one stray cell far away makes a small workbook a vast table
            raise _too_large(name, max_bytes)
    text = io.StringIO()
    csv.writer(text).writerows(row + [""] * (width - len(row)) for row in cells)
    return File(name, lambda: text.getvalue().encode("utf-8-sig"))


def _too_large(name: str, max_bytes: int) -> DataError:
    return DataError(f"{name} unpacks to more than the limit of {max_bytes // 10**6:,} MB. Save it as .csv.")


def _from_text(file: File, headings: Headings) -> Table | None:
    utf8 = file.text().encode()
    lines = [line.decode(errors="ignore") for line in utf8[:100_000].splitlines()[:HEADER_WITHIN]]
    # The header is the line, and the separator is the one, that gives the most known headings.
    candidates = [
        (number, separator, _fields(line, separator))
        for number, line in enumerate(lines)
        for separator in SEPARATORS
        if separator != " " or not any(other in line for other in SEPARATORS[:-1])
    ]
    if not candidates:
        return None
    number, separator, header = max(candidates, key=lambda found: len(_positions(found[2], headings)))
    positions = _positions(header, headings)
    if not positions:
        return None
    # Some programs end the header with a separator and not the rows, or the other way about.
    row = next((_fields(line, separator) for line in lines[number + 1 :] if line.strip(SEPARATORS)), header)
    if not any(header[len(row) :]) and not any(row[len(header) :]):
        header = (header + [""] * len(row))[: len(row)]
    if f'{separator} "'.encode() in utf8[:100_000]:
        utf8 = _without_space_before_quotes(utf8, separator)
    table = split(file.name, utf8, separator, header, positions, skip=number + 1, quoted=True)
    if f"{separator} " in lines[number]:  # spaced like the header, so the spaces are not part of the cells
        trimmed = {column: pc.utf8_ltrim(cells, " ") for column, cells in table.columns.items()}
        table = replace(table, columns=trimmed)
    return _unambiguous(table, positions)


def _fields(line: str, separator: str) -> list[str]:
    return [field.strip() for field in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _without_space_before_quotes(utf8: bytes, separator: str) -> bytes:
    """Arrow honours a quote only at the very start of a cell, and people type `ann, "Matrix, The", 5`."""
    return re.sub(
        rb'(?:^|(?<=%b)) *("(?:[^"]|"")*")' % re.escape(separator).encode(), rb"\1", utf8, flags=re.M
    )


def _parquet(file: File) -> pd.DataFrame:
    import pyarrow.parquet

    try:
        parquet = pyarrow.parquet.ParquetFile(pa.BufferReader(file.read()))
        if parquet.metadata.num_rows > MAX_ROWS:
            raise DataError(f"{file.name} has {parquet.metadata.num_rows:,} rows; the limit is {MAX_ROWS:,}.")
        frame: pd.DataFrame = parquet.read().to_pandas()
    except (pa.ArrowException, OSError) as error:
        raise DataError(f"{file.name} is not a whole Parquet file. Save it again.") from error
    return frame


def _from_frame(name: str, frame: pd.DataFrame, headings: Headings) -> Table:
    if any(level and level not in frame for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    header = [str(heading) for heading in frame.columns]
    positions = _positions(header, headings)
    if not positions:
        raise _no_header(name, headings)
    try:
        columns = {column: _as_text(frame.iloc[:, position]) for column, position in positions.items()}
    except (pa.ArrowException, UnicodeError, OverflowError) as error:
        raise DataError(f"{name} has cells that are not text, numbers or dates: {error}.") from error
    table = Table(name, columns, lambda row: "header" if row < 0 else f"row {row + 1}", header)
    table = _unambiguous(table, positions).without_empty_rows()
    if not table:
        raise DataError(f"{name} has no rows.")
    return table


def _as_text(column: pd.Series[Any]) -> pa.ChunkedArray:
    try:
        cells = pa.chunked_array(pa.table({"cells": column}).column(0))
    except pa.ArrowException:  # a mix of types
        cells = pa.chunked_array([pa.array(column.map(str, na_action="ignore"), from_pandas=True)])
    if pa.types.is_list(cells.type):
        cells = pc.binary_join(cells.cast(pa.list_(pa.string())), "|")
    return cells.cast(pa.large_string()).fill_null("")


def _plain(heading: str) -> str:
    """
    >>> _plain("User ID"), _plain("Rating (1-5)")
    ('userid', 'rating')
    """
    return re.sub(r"[(\[].*|[\W_]", "", heading.casefold())


def _positions(header: Sequence[str], headings: Headings) -> dict[str, int]:
    plain = [_plain(heading) for heading in header]
    return {
        column: plain.index(best)
        for column, spellings in headings.items()
        if (best := next((word for text in spellings if (word := text.replace(" ", "")) in plain), None))
    }


def _unambiguous(table: Table, positions: Mapping[str, int]) -> Table:
    plain = [_plain(heading) for heading in table.header]
    for position in positions.values():
        if plain.count(plain[position]) > 1:
            raise table.error(-1, f"two columns are headed {table.header[position]!r}; rename one")
    return table


def _no_header(name: str, headings: Headings) -> NoHeaderError:
    examples = ", ".join(list(headings)[:3])
    return NoHeaderError(f"{name}, line 1: there is no header that names the columns, such as {examples}.")
