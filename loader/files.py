"""The files in a folder or a zip, looking the same either way."""

from __future__ import annotations

import io
import lzma
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath

import charset_normalizer

from loader.errors import DataError

MAX_BYTES = 4 * 10**9  # ML-32M's ratings are 0.9 GB
MAX_PACKING = 200  # tables of ratings pack about 4 to 1, zip bombs 1,000 to 1
SMALL = 20 * 10**6  # harmless however tightly it is packed
# What zipfile raises for an archive that is damaged, encrypted or packed in a way that it lacks.
BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OverflowError)


@dataclass(frozen=True)
class File:
    """A file that is not read until it is needed."""

    name: str  # as messages show it
    fetch: Callable[[], bytes]
    size: int = 0  # in bytes, where that is known without reading it

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def read(self) -> bytes:
        try:
            return self.fetch()
        except OSError as error:
            raise DataError(f"{self.name} cannot be read: {error.strerror or error}.") from error
        except BAD_ZIP as error:
            raise DataError(f"{self.name} cannot be unpacked: {error}. Unzip or fetch it again.") from error

    def text(self, encoding: str | None = None) -> str:
        """The file as text. Give `encoding` where the format fixes it."""
        if encoding:
            return self.read().decode(encoding)
        # Ids and titles such as "π" look like noise to the detector, and would turn it from valid UTF-8.
        # With next to nothing to sample, it goes by which encodings fit the whole file.
        encodings = ["utf_8", "utf_16", "cp1252"]
        best = charset_normalizer.from_bytes(
            self.read(), steps=1, chunk_size=1, threshold=10, cp_isolation=encodings
        ).best()
        if best is None:
            raise DataError(f"{self.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
        return str(best)


def file_at(path: Path) -> File:
    def fetch() -> bytes:
        check_size(str(path), path.stat().st_size)
        return path.read_bytes()

    with suppress(OSError, ValueError):  # reading it will say what is wrong
        return File(str(path), fetch, path.stat().st_size)
    return File(str(path), fetch)


def files_in(path: Path) -> dict[str, File]:
    """The files of a folder or zip, or the one file that `path` is, by their names in lower case.

    A folder or zip that holds nothing but one folder stands for that folder.
    """
    try:
        if path.is_dir():
            return _in_folder(path)
        if path.suffix.lower() == ".zip":
            return _in_zip(path, partial(zipfile.ZipFile, path))
    except OSError as error:
        raise DataError(f"{path} cannot be read: {error.strerror or error}.") from error
    return {path.name.lower(): file_at(path)}


def files_of(file: File) -> dict[str, File]:
    """As `files_in`, for a file that is not on disk."""
    if file.suffix != ".zip":
        return {PurePath(file.name).name.lower(): file}
    packed = file.read()
    return _in_zip(PurePath(file.name), lambda: zipfile.ZipFile(io.BytesIO(packed)))


def check_size(name: str, size: int, packed: int | None = None) -> None:
    """Refuse a file that would exhaust memory, before any of it is read."""
    if size > MAX_BYTES:
        raise DataError(f"{name} holds {size / 1e9:.1f} GB; the limit is {MAX_BYTES / 1e9:g} GB a file.")
    if packed is not None and size > max(SMALL, MAX_PACKING * packed):
        raise DataError(
            f"{name} unpacks to more than {MAX_PACKING} times its size, which no table of ratings does. "
            "If you trust it, unzip it and load the folder."
        )


def _in_folder(folder: Path) -> dict[str, File]:
    entries = sorted(entry for entry in folder.iterdir() if not _is_clutter(entry.name))
    if len(entries) == 1 and entries[0].is_dir():
        return _in_folder(entries[0])
    return {entry.name.lower(): file_at(entry) for entry in entries if entry.is_file()}


def _in_zip(path: PurePath, opened: Callable[[], zipfile.ZipFile]) -> dict[str, File]:
    try:
        with opened() as archive:
            listed = archive.infolist()
    except BAD_ZIP as error:
        raise DataError(f"{path} is not a whole zip file. If it was downloaded, fetch it again.") from error
    members = {
        PurePath(member.filename): member
        for member in listed
        if member.filename
        and not member.is_dir()
        and not any(map(_is_clutter, PurePath(member.filename).parts))
    }
    top = min((len(name.parts) for name in members), default=0)
    files = {}
    for name in sorted(name for name in members if len(name.parts) == top):
        if name.name.lower() in files:
            raise DataError(f"{path} holds {name.name} twice. Unzip it and load one of its folders.")
        shown, member = str(path / name), members[name]
        files[name.name.lower()] = File(shown, partial(_unpack, shown, opened, member), member.file_size)
    return files


def _unpack(name: str, opened: Callable[[], zipfile.ZipFile], member: zipfile.ZipInfo) -> bytes:
    check_size(name, member.file_size, member.compress_size)
    with opened() as archive, archive.open(member) as stream:
        return stream.read(member.file_size)  # no more than was declared, and checked


def _is_clutter(name: str) -> bool:
    """What macOS and Office leave beside people's files."""
    return name.startswith((".", "~$", "__MACOSX"))
