"""JSON lists of objects, made into tables so that their values are checked as any other cell is."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from loader.core.errors import DataError
from loader.formats.exports import limits
from loader.tables.cells import NoRowsError, Table
from loader.tables.files import File
from loader.tables.headings import meanings

Record = dict[str, Any]


def is_json(file: File) -> bool:
    return file.suffix == ".json" or bool(re.match(rb'\s*(\[\s*\{|\{\s*"rows")', file.read(limits.MAX_BYTES)))


def parse(file: File) -> list[Record]:
    try:
        found = json.loads(file.text(), parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise DataError(f"{file.name}, line {error.lineno}: this is not valid JSON ({error.msg}).") from error
    except RecursionError as error:
        raise DataError(f"{file.name} is nested too deeply to be a list of films.") from error
    if isinstance(found, dict):  # as the API answers
        found = found.get("rows")
    if not isinstance(found, list) or not all(isinstance(item, dict) for item in found):
        raise DataError(f"{file.name} is not a JSON list of objects, as Trakt and Reelgraph write.")
    if not found:
        raise NoRowsError(f"{file.name} has no rows.")
    limits.check_rows(file.name, len(found))
    return found


def as_table(name: str, records: Sequence[Record], paths: Mapping[str, Sequence[str]]) -> Table:
    """Each column is the first value that a record has at one of its paths, such as "movie.ids.imdb"."""

    def at(number: int, path: str) -> str:
        value: Any = records[number]
        for key in path.split("."):
            if not isinstance(value, dict):
                raise DataError(f"{name}, item {number + 1}: there should be an object around {path}.")
            if (value := value.get(key)) is None:
                return ""
        if not isinstance(value, str) or re.search("[\ud800-\udfff]", value):
            raise DataError(f"{name}, item {number + 1}: {path} is neither valid text nor a number.")
        return value

    def column(options: Sequence[str]) -> pa.ChunkedArray:
        cells = [next(filter(None, (at(n, path) for path in options)), "") for n in range(len(records))]
        return pa.chunked_array([cells], pa.string())

    cells = {meaning: column(options) for meaning, options in paths.items()}
    header = [options[0] for options in paths.values()]
    read = {path.split(".")[0] for options in paths.values() for path in options}
    header += [key for key in records[0] if key not in read]
    positions = {meaning: [at] for at, meaning in enumerate(cells)}
    return limits.checked(Table(name, cells, lambda row: f"item {max(row, 0) + 1}", header, positions))


def flat_table(name: str, records: Sequence[Record], columns: Sequence[str]) -> Table:
    """Some columns of records whose keys are headings, as Reelgraph writes them."""
    keys = list(records[0])
    paths = {column: [keys[tied[0]]] for column, tied in meanings(keys).items() if column in columns}
    return as_table(name, records, paths)
