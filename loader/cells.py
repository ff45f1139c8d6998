"""A table of text that knows the line each row came from, so that every complaint can name it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from loader.errors import DataError
from loader.packed import Array

BLOCK = 4 * 2**20  # what Arrow parses at a time, and so the longest line


class NoRowsError(DataError):
    """There is a header, and nothing under it."""


@dataclass(frozen=True)
class Table:
    """Columns of text under the names that the code knows them by. An empty cell is ""."""

    name: str
    columns: Mapping[str, pa.ChunkedArray]
    place: Callable[[int], str]  # where a row is in the file: "line 7"; row -1 is the header
    header: Sequence[str] = ()  # as it was typed
    ends_mid_line: bool = False

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __contains__(self, column: str) -> bool:
        return column in self.columns

    def first_of(self, *columns: str) -> str | None:
        return next((column for column in columns if column in self), None)

    def require(self, *columns: str) -> str:
        """The first of these columns that the table has."""
        if found := self.first_of(*columns):
            return found
        raise self.error(-1, f"there is no {columns[0]} column; the header has {', '.join(self.header)}")

    def error(self, row: int, cause: str) -> DataError:
        return DataError(f"{self.name}, {self.place(row)}: {cause}.")

    def refuse(self, column: str, wrong: Array | pd.Series[bool], cause: str) -> None:
        """Raise for the first wrong row, if there is one. `{}` in `cause` stands for its cell."""
        if wrong.any():
            row = int(np.argmax(wrong))
            cell = self.columns[column][row].as_py().strip()
            raise self.error(row, cause.replace("{}", repr(cell[:60])))

    def text(self, column: str) -> pd.Series[str]:
        """A column without the spaces around its cells; all "" if the table lacks it."""
        if column not in self:
            return pd.Series("", index=range(len(self)), dtype="string")
        return pd.Series(pd.arrays.ArrowStringArray(pc.utf8_trim_whitespace(self.columns[column])))

    def distinct(self, column: str) -> tuple[pd.Series[str], Array]:
        """A column's spellings, and which of them each row has: far less to work on than every cell."""
        encoded = self.columns[column].dictionary_encode().combine_chunks()
        spellings = pc.utf8_trim_whitespace(encoded.dictionary)
        return pd.Series(pd.arrays.ArrowStringArray(spellings)), encoded.indices.to_numpy()

    def ids(self, column: str) -> pd.Categorical[str]:
        """A column that names something in every row, as typed. The categories are sorted."""
        spellings, rows = self.distinct(column)
        if column != "title" and spellings.str.fullmatch(r"\d+\.0").all():  # integers saved as floats
            spellings = spellings.str.removesuffix(".0")
        for wrong, cause in [
            (spellings == "", f"the {column} is empty"),
            (spellings.str.contains("\n"), f"the {column} {{}} runs over several lines; close its quote"),
        ]:
            if wrong.any():
                self.refuse(column, wrong.to_numpy(bool)[rows], cause)
        codes, ids = spellings.factorize(sort=True)
        return pd.Categorical.from_codes(codes.astype(np.int32)[rows], pd.Index(ids), validate=False)

    def where(self, keep: Array) -> Table:
        """Only some rows, each still knowing its place."""
        if keep.all():
            return self
        return replace(
            self,
            columns={name: cells.filter(keep) for name, cells in self.columns.items()},
            place=lambda row: self.place(row if row < 0 else int(np.flatnonzero(keep)[row])),
        )

    def without_empty_rows(self) -> Table:
        filled = np.zeros(len(self), bool)
        for cells in self.columns.values():
            filled |= pc.not_equal(pc.utf8_trim_whitespace(cells), "").to_numpy()
            if filled.all():
                break
        return self.where(filled)


def split(
    name: str,
    utf8: bytes,
    separator: str,
    header: Sequence[str],
    positions: Mapping[str, int],
    *,
    skip: int = 0,
    quoted: bool = False,
) -> Table:
    """Cut each line after the first `skip` into the fields of `header`, and keep those at `positions`."""
    fields = [str(position) for position in range(len(header))]
    blank: list[int] = []
    ragged: list[pyarrow.csv.InvalidRow] = []

    def on_ragged(row: pyarrow.csv.InvalidRow) -> str:
        if not row.text.replace(separator, "").strip():
            blank.append(row.number)
        else:
            ragged.append(row)
        # Reading on gives the rows that `place` needs, but isn't worth it when every line is wrong.
        return "skip" if len(ragged) < 1000 else "error"

    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(utf8),
            # Arrow numbers the lines only when it reads them in order.
            pyarrow.csv.ReadOptions(column_names=fields, skip_rows=skip, use_threads=False, block_size=BLOCK),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                quote_char='"' if quoted else False,
                newlines_in_values=quoted,
                ignore_empty_lines=False,
                invalid_row_handler=on_ragged,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(fields, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid as error:
        if ragged:
            raise DataError(f"{name}, line {ragged[0].number}: {_misfit(ragged[0])}.") from error
        if "straddl" in str(error):
            raise DataError(
                f"{name} has a line longer than 4 MB, or a quote that is never closed."
            ) from error
        raise NoRowsError(f"{name} has no rows.") from error

    def line_breaks(rows: int) -> int:
        """How many line breaks lie within the quoted cells of the first rows."""
        return sum(pc.sum(pc.count_substring(column[:rows], "\n")).as_py() or 0 for column in cells.columns)

    def place(row: int) -> str:
        line = skip + 1 + row
        for skipped in blank:
            line += skipped <= line
        return f"line {line + line_breaks(max(row, 0))}"

    columns = {column: cells.column(position) for column, position in positions.items()}
    table = Table(name, columns, place, header, ends_mid_line=not utf8.endswith((b"\n", b"\r")))
    if ragged:
        first = ragged[0]
        raise table.error(
            first.number - skip - 1 - sum(line < first.number for line in blank), _misfit(first)
        )
    # Arrow lets a quote that is never closed swallow the rest of the file.
    if len(cells) and "\n" in cells.columns[-1][-1].as_py() and not utf8[-BLOCK:].rstrip().endswith(b'"'):
        raise table.error(len(cells) - 1, "a quote is never closed")
    if not (table := table.without_empty_rows()):
        raise NoRowsError(f"{name} has no rows.")
    return table


def _misfit(row: pyarrow.csv.InvalidRow) -> str:
    if row.text.count('"') % 2:
        cause = "a quote is never closed"
    elif row.actual_columns < row.expected_columns:
        cause = "the line is cut off"
    else:
        cause = "a cell that holds the separator needs quotes"
    return f"{cause} (expected {row.expected_columns} fields, found {row.actual_columns})"
