"""A table of ratings or views that comes as many files, read a stretch of them at a time."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path, PurePath

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from loader.core.errors import DataError
from loader.core.notes import counted, some
from loader.core.packed import starts_of
from loader.formats.own import events, facts, logs
from loader.tables import reader
from loader.tables.cells import NoRowsError, Table
from loader.tables.files import File, file_at, is_clutter
from loader.tables.options import Options

# What tells parts apart: a folder's value, a UUID or other hexadecimal id, or a number.
NUMBERING = re.compile(r"(?<==)[^/]*(?=/)|[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|[0-9a-f]{16,}|\d+")
OF_EVENTS = re.compile("=|rating|" + logs.LOG_NAME.pattern)  # in the name of a folder that may hold parts
# Rows that are taken as one table. Fewer might not show the scale, or which way round a date is.
STRETCH = 2_000_000


@dataclass(frozen=True)
class Series:
    name: str  # as in ratings-*.csv
    files: list[File]
    columns: Sequence[str]  # if they are given, and not in a header

    def stretches(self) -> Iterator[Table]:
        waiting: list[Table] = []
        for table in self.tables(progress=True):
            if waiting and (table.header != waiting[0].header or sum(map(len, waiting)) >= STRETCH):
                yield _joined(self.name, waiting)
                waiting = []
            if "user" not in table:
                raise table.error(
                    -1, f"it is named like the other parts, {self.name}, but has no user column"
                )
            waiting.append(table)
        yield _joined(self.name, waiting)

    def tables(self, *, progress: bool = False) -> Iterator[Table]:
        """Of the parts that have any rows."""
        files = tqdm(
            self.files, "Reading", leave=False, disable=None if progress else True, delay=1, unit="part"
        )
        for file in (file for file in files if file.size):
            with suppress(NoRowsError):
                yield reader.read_table(file, self.columns)


@dataclass(frozen=True)
class InParts:
    """A folder whose ratings or views come in parts."""

    series: list[Series]
    others: list[File]
    notes: list[str]

    @classmethod
    def of(cls, folder: Path, options: Options, *, adding: bool) -> InParts | None:
        by_name, unread = defaultdict(list), list[str]()
        for path in sorted(_files_under(folder, unread), key=_in_order):
            file = replace(file_at(path), encoding=options.encoding)
            by_name[NUMBERING.sub("*", path.relative_to(folder).as_posix().lower())].append(file)
        found = [
            Series(name, files, options.names)
            for name, files in by_name.items()
            if len(files) > 1 or "/" in name
        ]
        heads = {each.name: head for each in found if (head := _head(each))}
        if not heads:
            return None
        others = [file for name, files in by_name.items() if name not in heads for file in files]
        beside = [table for file in others if (table := _head(Series(file.name, [file], ())))]
        chosen = events.among([*heads.values(), *beside], adding=adding)
        series = [each for each in found if any(heads.get(each.name) is table for table in chosen)]
        notes = [
            f"Read {each.name} as one table, from {counted(len(each.files), 'part')}." for each in series
        ]
        unread += [each.name for each in found if each.name in heads and each not in series]
        notes += [f"Not used: {some(unread, 8, ', ')}."] if unread else []
        return cls(series, others, notes) if series else None

    def readings(self) -> Iterator[list[File | Table]]:
        """What to read together: a stretch of each series with the other tables, then each later one."""
        stretches = [each.stretches() for each in self.series]
        yield [*map(next, stretches), *self.others]
        for table in chain.from_iterable(stretches):
            yield [table]


def _head(series: Series) -> Table | None:
    """Its first table, if that is about users and the next is like it."""
    with suppress(DataError):  # reading it as a file by itself will say what is wrong
        tables = list(islice(series.tables(), 2))
        if tables and all("user" in table and not facts.is_tag_log(table) for table in tables):
            return tables[0]
    return None


def _joined(name: str, tables: list[Table]) -> Table:
    starts = starts_of(np.array([len(table) for table in tables]))

    def place(row: int) -> str:
        at = max(int(starts.searchsorted(row, side="right")) - 1, 0)
        return f"{tables[at].place(row - int(starts[at]))} of {PurePath(tables[at].name).name}"

    def chained(parts: Iterator[pa.ChunkedArray]) -> pa.ChunkedArray:
        return pa.chunked_array(
            [chunk for part in parts for chunk in part.cast(pa.string()).chunks], pa.string()
        )

    return replace(
        tables[0],
        name=name,
        columns={column: chained(table.columns[column] for table in tables) for column in tables[0].columns},
        place=place,
        ends_mid_line=tables[-1].ends_mid_line,
        cells_at=lambda position: chained(table.cells_at(position) for table in tables),
    )


def _files_under(folder: Path, unread: list[str]) -> Iterator[Path]:
    for path in folder.iterdir():
        name = path.name.lower()
        if is_clutter(name) or name.startswith(("_", "readme", "licen")):  # "_" is for a writer's own marks
            continue
        if path.is_dir() and OF_EVENTS.search(name):
            yield from _files_under(path, unread)
        elif path.is_file() and file_at(path).suffix in reader.SUFFIXES:
            yield path
        else:
            unread.append(path.name)


def _in_order(path: Path) -> str:
    """By their numbers, as a later row wins over an earlier one."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), str(path))
