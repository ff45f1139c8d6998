"""Finds IMDb's files and streams them. They hold over 100 million rows, of which only the wanted are kept."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from tqdm import tqdm

from loader.core.errors import DataError
from loader.tables.cells import BLOCK
from loader.tables.files import GZIP

ADDRESS = "https://datasets.imdbws.com"
OF_TITLES = ("title.basics", "title.ratings")
OF_CREDITS = ("title.crew", "title.principals", "name.basics")
FILE_NAME = re.compile(r"(title\.(akas|basics|crew|episode|principals|ratings)|name\.basics)\.tsv(\.gz)?")
# As downloaded, unzipped by a browser, or unzipped into a folder of its own.
PLACES = ("{0}.tsv.gz", "{0}.tsv", "{0}.tsv/{0}.tsv", "{0}.tsv/data.tsv")
AT_ONCE = 16  # blocks that are filtered together, as each call hashes the wanted keys again
NUMBERS = {"ordering": pa.int32(), "numVotes": pa.int64(), "averageRating": pa.float64()}


@dataclass(frozen=True)
class Folder:
    name: str
    basics: Path | None
    ratings: Path | None
    crew: Path
    principals: Path
    names: Path


def recognises(path: Path) -> bool:
    """Whether this is one of IMDb's files, or a folder that holds one."""
    return any(FILE_NAME.fullmatch(entry.name) for entry in [path, *path.glob("*.tsv*")])


def find(name: str, folder: Path, *, whole: bool) -> Folder:
    """A missing file is reported before anything slow is read. Unless `whole`, the credits are enough."""
    if not folder.is_dir():
        raise DataError(f"{folder} is one of IMDb's files.", cure=f"Give their folder, {folder.parent}.")

    def found(file: str) -> Path | None:
        return next(filter(Path.is_file, (folder / place.format(file) for place in PLACES)), None)

    def needed(file: str) -> Path:
        if path := found(file):
            return path
        raise DataError(f"{folder} lacks IMDb's {file}.tsv.gz. Fetch it from {ADDRESS}.")

    basics, ratings = map(needed if whole else found, OF_TITLES)
    crew, principals, names = map(needed, OF_CREDITS)
    return Folder(name, basics, ratings, crew, principals, names)


def rows_of(
    path: Path | None, key: str, wanted: pd.Series[str] | None, columns: Sequence[str]
) -> pd.DataFrame:
    """The rows of a file whose `key` is wanted, or all. A file that is not there has none."""
    schema = pa.schema({name: NUMBERS.get(name, pa.string()) for name in (key, *columns)})
    blocks, kept = _blocks(path, schema) if path else iter(()), [schema.empty_table()]
    keys = None if wanted is None else pa.array(wanted.unique(), pa.string())
    while some := list(islice(blocks, AT_ONCE)):
        table = pa.Table.from_batches(some)
        kept.append(table if keys is None else table.filter(pc.is_in(table[key], keys)))
    text = {pa.string(): pd.StringDtype()}
    rows: pd.DataFrame = pa.concat_tables(kept).to_pandas(types_mapper=text.get)
    return rows


def _blocks(path: Path, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    """Some columns of a file, a few megabytes at a time."""
    with _explained(path), pa.OSFile(str(path)) as file:
        # Browsers may unzip a file and leave its name as it was.
        compression = "gzip" if file.read_at(len(GZIP), 0) == GZIP else None
        _check_header(path, compression, schema.names)
        if not compression and file.read_at(1, file.size() - 1) != b"\n":
            raise DataError(f"{path}: the last line is cut off. Fetch it again from {ADDRESS}.")
        file.seek(0)
        blocks = pyarrow.csv.open_csv(
            pa.input_stream(file, compression),
            # Arrow numbers the lines only when it reads them in order.
            pyarrow.csv.ReadOptions(use_threads=False, block_size=BLOCK),
            # Nothing is quoted, and some names have a quote that is never closed.
            pyarrow.csv.ParseOptions(delimiter="\t", quote_char=False),
            pyarrow.csv.ConvertOptions(
                column_types=schema,
                include_columns=schema.names,
                null_values=[r"\N", ""],
                strings_can_be_null=True,
            ),
        )
        with tqdm(
            desc=path.name, total=file.size(), unit="B", unit_scale=True, leave=False, disable=None
        ) as bar:
            for block in blocks:
                yield block
                bar.update(file.tell() - bar.n)


def _check_header(path: Path, compression: str | None, columns: Sequence[str]) -> None:
    with pa.input_stream(path, compression) as stream:
        header = stream.read(1000).partition(b"\n")[0].decode("utf-8-sig", "replace").strip().split("\t")
    for column in columns:
        if column not in header:
            raise DataError(f"{path}, line 1: there is no {column} column. Fetch it again from {ADDRESS}.")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Arrow's complaints, as the file, the cause and the cure."""
    try:
        yield
    except PermissionError as error:
        raise DataError(f"{path} cannot be read: permission denied.") from error
    except (OSError, pa.ArrowInvalid) as error:
        if ragged := re.search(r"Row #(\d+): Expected (\d+) columns, got (\d+)", str(error)):
            line, expected, found = map(int, ragged.groups())
            fault = "is cut off" if found < expected else "has a tab too many"
            cause = f", line {line}: the line {fault} (expected {expected} fields, found {found})"
        elif "Truncated" in str(error):
            cause = " is cut off: the download did not finish"
        else:
            cause = f" is damaged: {error}"
        raise DataError(f"{path}{cause}. Fetch it again from {ADDRESS}.") from error
