"""The files in a folder or a zip, looking the same either way."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import NamedTuple

import charset_normalizer
import pandas as pd

from loader.core.errors import DataError
from loader.core.messages import Option

Location = str | Path | pd.DataFrame  # where a caller's table is

MAX_BYTES = 4 * 10**9  # ML-32M's ratings are 0.9 GB
MAX_PACKING = 200  # tables of ratings pack about 4 to 1, zip bombs 1,000 to 1
ENCODINGS = ["utf-8", "utf-16", "cp1252"]
GZIP = b"\x1f\x8b"
SMALL = 20 * 10**6  # harmless however tightly it is packed
# What zipfile and gzip raise for an archive that is damaged, encrypted or packed in a way that it lacks.
BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OverflowError)


@dataclass(frozen=True)
class File:
    """A file that is not read until it is needed. A gzipped file stands for what it holds."""

    name: str  # as messages show it
    fetch: Callable[[], bytes]
    size: int = 0  # in bytes, where that is known without reading it
    encoding: str | None = None  # where that is known

    @property
    def suffix(self) -> str:
        return PurePath(_key(self.name)).suffix

    def read(self, max_bytes: int = MAX_BYTES) -> bytes:
        """The content. Of a gzipped file, unpacking stops just past `max_bytes`."""
        try:
            content = self.fetch()
            return _gunzip(self.name, content, max_bytes) if content.startswith(GZIP) else content
        except (*BAD_ZIP, gzip.BadGzipFile) as error:
            raise DataError(f"{self.name} cannot be unpacked: {error}. Unzip or fetch it again.") from error
        except OSError as error:
            raise DataError(f"{self.name} cannot be read: {error.strerror or error}.") from error

    def text(self, encoding: str | None = None) -> str:
        """The file as text. Give `encoding` where the format fixes it."""
        return self.read().decode(encoding) if encoding else self.decoded()[0]

    def decoded(self) -> tuple[str, str]:
        """The file as text, and the encoding that it was read in."""
        encodings = [self.encoding] if self.encoding else ENCODINGS
        # Ids and titles such as "π" look like noise to the detector, and would turn it from valid UTF-8.
        # With next to nothing to sample, it goes by which encodings fit the whole file.
        best = charset_normalizer.from_bytes(
            self.read(), steps=1, chunk_size=1, threshold=10, cp_isolation=encodings
        ).best()
        if best is None:
            cure = "Save it as UTF-8, or name its encoding, as in ", Option("encoding", "cp1251"), "."
            raise DataError(f"{self.name} is not text in {' or '.join(encodings)}.", cure=cure)
        return str(best), best.encoding


class Folder(NamedTuple):
    """Files that belong together and are not on disk, by their names as `files_in` has them."""

    name: str
    files: dict[str, File]

    @classmethod
    def of(cls, name: str, files: Iterable[File], depth: int = 1) -> "Folder":
        """The files' names are their paths."""
        by_path = {PurePath(file.name): file for file in files}
        return cls(name, {key: by_path[path] for key, path in _keyed(name, by_path, depth).items()})


def file_at(path: Path) -> File:
    def fetch() -> bytes:
        check_size(str(path), path.stat().st_size)
        return path.read_bytes()

    with suppress(OSError, ValueError):  # reading it will say what is wrong
        return File(str(path), fetch, path.stat().st_size)
    return File(str(path), fetch)


def files_in(path: Path, depth: int = 1) -> dict[str, File]:
    """The files of a folder or zip, or the one file that `path` is, by their names in lower case.

    A folder or zip that holds nothing but one folder stands for that folder. A `depth` of 2 adds the files of
    its folders, under names such as "lists/watchlist.json".
    """
    try:
        if path.is_dir():
            return _in_folder(path, depth)
        if path.suffix.lower() == ".zip":
            return _in_zip(path, partial(zipfile.ZipFile, path), depth)
    except OSError as error:
        raise DataError(f"{path} cannot be read: {error.strerror or error}.") from error
    return {_key(path.name): file_at(path)}


def files_of(file: File, depth: int = 1) -> dict[str, File]:
    """As `files_in`, for a file that is not on disk."""
    if file.suffix != ".zip":
        return {_key(PurePath(file.name).name): file}
    packed = file.read()
    return _in_zip(PurePath(file.name), lambda: zipfile.ZipFile(io.BytesIO(packed)), depth)


def check_size(name: str, size: int, packed: int | None = None) -> None:
    """Refuse a file that would exhaust memory, before any of it is read."""
    if size > MAX_BYTES:
        raise DataError(f"{name} is too large; the limit is {MAX_BYTES / 1e9:g} GB a file.")
    if packed is not None and size > max(SMALL, MAX_PACKING * packed):
        raise DataError(
            f"{name} unpacks to more than {MAX_PACKING} times its size, which no table of ratings does. "
            "If you trust it, unzip it first."
        )


def _key(name: str) -> str:
    return name.lower().removesuffix(".gz")


def _gunzip(name: str, packed: bytes, max_bytes: int) -> bytes:
    with gzip.open(io.BytesIO(packed)) as stream:
        content = stream.read(min(max_bytes, max(SMALL, MAX_PACKING * len(packed))) + 1)
    check_size(name, len(content), len(packed))
    return content


def _in_folder(folder: Path, depth: int) -> dict[str, File]:
    entries = sorted(entry for entry in folder.iterdir() if not is_clutter(entry.name))
    if len(entries) == 1 and entries[0].is_dir():
        return _in_folder(entries[0], depth)
    files: dict[str, File] = {}
    for entry in entries:
        if entry.is_file():
            files.setdefault(_key(entry.name), file_at(entry))  # an unpacked copy comes before its .gz
        elif entry.is_dir() and depth > 1:
            inside = (inner for inner in sorted(entry.glob("*")) if not is_clutter(inner.name))
            files |= {_key(f"{entry.name}/{inner.name}"): file_at(inner) for inner in inside}
    return files


def _in_zip(path: PurePath, opened: Callable[[], zipfile.ZipFile], depth: int) -> dict[str, File]:
    try:
        with opened() as archive:
            listed = archive.infolist()
    except BAD_ZIP as error:
        raise DataError(f"{path} is not a whole zip file. If it was downloaded, fetch it again.") from error
    members = {
        PurePath(member.filename): member for member in listed if member.filename and not member.is_dir()
    }
    files = {}
    for key, name in _keyed(str(path), members, depth).items():
        shown, member = str(path / name), members[name]
        files[key] = File(shown, partial(_unpack, shown, opened, member), member.file_size)
    return files


def _keyed(holder: str, paths: Iterable[PurePath], depth: int) -> dict[str, PurePath]:
    """The paths that are nearest the top, by their names from there in lower case."""
    names = [name for name in paths if not any(map(is_clutter, name.parts))]
    top = min((len(name.parts) for name in names), default=0)
    keyed = {}
    for name in sorted(name for name in names if len(name.parts) < top + depth):
        if (key := _key("/".join(name.parts[top - 1 :]))) in keyed:
            raise DataError(f"{holder} holds {name.name} twice. Unzip it and load one of its folders.")
        keyed[key] = name
    return keyed


def _unpack(name: str, opened: Callable[[], zipfile.ZipFile], member: zipfile.ZipInfo) -> bytes:
    check_size(name, member.file_size, member.compress_size)
    with opened() as archive, archive.open(member) as stream:
        return stream.read(member.file_size)  # no more than was declared, and checked


def is_clutter(name: str) -> bool:
    """What macOS and Office leave beside people's files."""
    return name.startswith((".", "~$", "__MACOSX"))
