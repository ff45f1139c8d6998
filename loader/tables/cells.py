"""A table of text that knows the line each row came from, so that every complaint can name it."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from loader.core.errors import DataError
from loader.core.messages import Option, Part
from loader.core.packed import Array

BLOCK = 4 * 2**20  # what Arrow parses at a time, and so the longest line
LONGEST = 1_000  # characters in an id, a title or a name; Neo4j cannot index a very long one
LISTS = ("genres", "cast", "director")  # columns whose cells hold several names
PREVIEW = 50  # rows
NAME_THEM = ("If one of those is meant, name them all in order with ", Option("columns"), ".")
WHOLE_RUN = 20  # after so many whole rows, a short one at the very end was cut off rather than typed


class NoRowsError(DataError):
    """There is a header, and nothing under it."""


@dataclass(frozen=True)
class Table:
    """Columns of text under the names that the code knows them by. An empty cell is ""."""

    name: str
    columns: Mapping[str, pa.ChunkedArray]
    place: Callable[[int], str]  # where a row is in the file: "line 7"; row -1 is the header
    header: Sequence[str] = ()  # as it was typed
    positions: Mapping[str, Sequence[int]] = field(default_factory=dict)  # in the header; several are a tie
    preview: Sequence[Sequence[str]] = ()  # the first cells under each heading, known or not
    remarks: Sequence[str] = ()  # on how the file was read
    ends_mid_line: bool = False
    cells_at: Callable[[int], pa.ChunkedArray] = field(default=pa.chunked_array)  # any column, by position

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __contains__(self, column: str) -> bool:
        return column in self.columns

    def first_of(self, *columns: str) -> str | None:
        return next((column for column in columns if column in self), None)

    def require(self, *columns: str, cure: Sequence[Part] = ()) -> str:
        """The first of these columns that the table has."""
        if found := self.first_of(*columns):
            return found
        wanted, header = columns[0].replace("_", " "), ", ".join(self.header)
        raise self.error(-1, f"there is no {wanted} column; the header has {header}", cure=cure)

    def heading(self, column: str) -> str:
        return self.header[self.positions[column][0]]

    def renamed(self, old: str, new: str) -> Table:
        """The table with a column taken for another, unless it has that one already."""
        if old not in self or new in self:
            return self
        return replace(
            self,
            columns={new if name == old else name: cells for name, cells in self.columns.items()},
            positions={new if name == old else name: at for name, at in self.positions.items()},
        )

    def only(self, *columns: str) -> Table:
        """The table with just the columns that will be read. None may be in doubt, or hold too much."""
        kept = replace(self, columns={name: cells for name, cells in self.columns.items() if name in columns})
        for column in kept.columns:
            if len(tied := self.positions[column]) > 1:
                raise self.either(column, *tied[:2])
            kept.refuse_long(column)
        return kept

    def either(self, column: str, one: int, other: int) -> DataError:
        """The error for two headings that could both be a column."""
        both = f"{self.header[one]!r} (column {one + 1}) or {self.header[other]!r} (column {other + 1})"
        cure = "Rename one, or choose as in ", self.naming(column, one, other), "."
        return self.error(-1, f"the {column.replace('_', ' ')} could be {both}", cure=cure)

    def naming(self, column: str, position: int, skipped: int = -1) -> Option:
        """The option that reads the table as it is now, but with `column` at `position`."""
        names = {self.positions[name][0]: name for name in self.columns} | {skipped: "-", position: column}
        return Option("columns", ",".join(names.get(at, "-") for at in range(len(self.header))))

    def error(self, row: int, *cause: Part, cure: Sequence[Part] = ()) -> DataError:
        return DataError(f"{self.name}, {self.place(row)}: ", *cause, ".", cure=cure)

    def refuse(
        self, column: str, wrong: Array | pd.Series[bool], cause: str, cure: Sequence[Part] = ()
    ) -> None:
        """Raise for the first wrong row, if there is one. `{}` in `cause` stands for its cell."""
        if wrong.any():
            row = int(np.argmax(wrong))
            cell = self.columns[column][row].as_py().strip()
            raise self.error(row, cause.replace("{}", repr(cell[:60])), cure=cure)

    def refuse_long(self, column: str) -> None:
        if (pc.max(pc.binary_length(self.columns[column])).as_py() or 0) <= LONGEST:
            return
        text = self.text(column)
        between = "(?!)" if column not in LISTS else "[|;]" if text.str.contains("[|;]").any() else ","
        longest = np.array([max(map(len, re.split(between, cell))) for cell in text])
        cause = f"the {column.replace('_', ' ')} {{}} is longer than {LONGEST:,} characters"
        self.refuse(column, longest > LONGEST, cause)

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
        if not spellings.str.isascii().all():
            spellings = spellings.str.normalize("NFC")  # macOS keeps an accent apart from its letter
        if column != "title":
            spellings = without_point(spellings)
        what = column.replace("_", " ")
        rounded = spellings.str.fullmatch(r"\d([.,]\d+)?[Ee]\+\d+")  # which makes several ids one
        for wrong, cause in [
            (rounded, f"the {what} {{}} was rounded by a spreadsheet; save its column as text"),
            (spellings == "", f"the {what} is empty"),
            (spellings.str.contains("\n"), f"the {what} {{}} runs over several lines; close its quote"),
            (spellings.str.contains("\0"), f"the {what} {{}} holds a NUL, so is not text"),
            (spellings.str.len() > LONGEST, f"the {what} {{}} is longer than {LONGEST:,} characters"),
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
            cells_at=lambda at: self.cells_at(at).filter(keep),
        )

    def without_empty_rows(self) -> Table:
        filled = np.zeros(len(self), bool)
        for cells in self.columns.values():
            filled |= pc.not_equal(pc.utf8_trim_whitespace(cells), "").to_numpy()
            if filled.all():
                break
        return self.where(filled)


def without_point(ids: pd.Series[str]) -> pd.Series[str]:
    """Undo the saving of whole numbers as floats, which may have happened to only some parts."""
    return ids.str.removesuffix(".0") if ids.str.fullmatch(r"(\d+(\.0)?)?").all() else ids


def split(
    name: str,
    utf8: bytes,
    separator: str,
    header: Sequence[str],
    positions: Mapping[str, int],
    *,
    skip: int = 0,
    typed: bool = False,
) -> Table:
    """Cut each line after the first `skip` into the fields of `header`, and keep those at `positions`.

    In a `typed` table, cells may be quoted, and a row may leave off its last ones.
    """
    fields = [str(position) for position in range(len(header))]
    misfits: dict[int, list[str]] = {}  # the rows that Arrow passes over, as their number of fields is wrong
    faults: list[tuple[int, str]] = []

    def on_misfit(row: pyarrow.csv.InvalidRow) -> str:
        at, blank = row.number - skip - 1, not row.text.replace(separator, "").strip()
        readable = typed and row.text.count('"') % 2 == 0 and len(row.text) < csv.field_size_limit()
        short = readable and row.actual_columns < row.expected_columns
        misfits[at] = next(csv.reader(io.StringIO(row.text, ""), delimiter=separator)) if short else []
        if not (blank or short):
            faults.append((at, _fault(row)))
        # Reading on gives the rows that `place` needs, but isn't worth it when every line is wrong.
        return "skip" if len(faults) < 1000 else "error"

    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(utf8),
            # Arrow numbers the lines only when it reads them in order.
            pyarrow.csv.ReadOptions(column_names=fields, skip_rows=skip, use_threads=False, block_size=BLOCK),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                quote_char='"' if typed else False,
                newlines_in_values=typed,
                ignore_empty_lines=False,
                invalid_row_handler=on_misfit,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(fields, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid as error:
        if faults:
            raise DataError(f"{name}, line {skip + 1 + faults[0][0]}: {faults[0][1]}.") from error
        if "straddl" in str(error):
            raise DataError(
                f"{name} has a line longer than 4 MB, or a quote that is never closed."
            ) from error
        raise NoRowsError(f"{name} has no rows.") from error
    cells = _with_rows(cells, misfits)

    def place(row: int) -> str:
        above = (column[: max(row, 0)] for column in cells.columns)
        breaks_in_cells = sum(pc.sum(pc.count_substring(column, "\n")).as_py() or 0 for column in above)
        return f"line {max(skip + 1 + row, 1) + breaks_in_cells}"

    table = Table(
        name,
        {column: cells.column(position) for column, position in positions.items()},
        place,
        header,
        {column: [position] for column, position in positions.items()},
        [column[:PREVIEW].to_pylist() for column in cells.columns],
        ends_mid_line=not utf8.endswith((b"\n", b"\r")),
        cells_at=cells.column,
    )
    last = len(cells) - 1
    if table.ends_mid_line and last >= WHOLE_RUN and [at for at in misfits if any(misfits[at])] == [last]:
        faults.append((last, "the line is cut off"))
    # Arrow lets a quote that is never closed swallow the rest of the file.
    if len(cells) and "\n" in cells.columns[-1][-1].as_py() and not utf8[-BLOCK:].rstrip().endswith(b'"'):
        faults.append((last, "a quote is never closed"))
    if faults:
        raise table.error(*faults[0])
    if not (table := table.without_empty_rows()):
        raise NoRowsError(f"{name} has no rows.")
    return table


def _with_rows(cells: pa.Table, rows: Mapping[int, list[str]]) -> pa.Table:
    """Put rows back in their places, filled out with empty cells."""
    if not rows:
        return cells
    columns = [[row[at] if at < len(row) else "" for row in rows.values()] for at in range(cells.num_columns)]
    places = np.array(list(rows)) - np.arange(len(rows))
    order = np.insert(np.arange(len(cells)), places, len(cells) + np.arange(len(rows)))
    return pa.concat_tables([cells, pa.table(columns, schema=cells.schema)]).take(order)


def _fault(row: pyarrow.csv.InvalidRow) -> str:
    if row.text.count('"') % 2:
        cause = "a quote is never closed"
    elif row.actual_columns < row.expected_columns:
        cause = "the line is cut off"
    else:
        cause = "a cell that holds the separator needs quotes"
    return f"{cause} (expected {row.expected_columns} fields, found {row.actual_columns})"
