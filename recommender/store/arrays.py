"""A tree of dataclasses and arrays as one file that is mapped, not read. No pickle, so opening runs no code.

The file is the arrays, each aligned, then a JSON description, then that description's length and a CRC-32
of all that came before.
"""

import json
import mmap
import os
import struct
import threading
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from types import UnionType
from typing import IO, Any, get_args, get_type_hints

import numpy as np

from loader.core.packed import Array

ALIGNMENT = 64
PIECE = 2**23  # bytes that are read at a time
FOOTER = struct.Struct("<QI")
SEALED = 1_000_000_000  # a whole file's modification time; any later write to it changes that


class DamagedFileError(Exception):
    """The file is not what `dump` gave for these types."""


class Growing:
    """A flat array for `dump` that is added to piece by piece. Once it is large, it waits in `folder`."""

    def __init__(self, dtype: type, folder: Path) -> None:
        from tempfile import SpooledTemporaryFile

        self.dtype: np.dtype[Any] = np.dtype(dtype)
        self.nbytes = 0
        self._file = SpooledTemporaryFile(2 * PIECE, dir=str(folder))  # noqa: SIM115

    @property
    def shape(self) -> tuple[int]:
        return (self.nbytes // self.dtype.itemsize,)

    def append(self, values: Array) -> None:
        if self.nbytes + values.nbytes > 2 * PIECE:
            self._file.rollover()  # or these would be copied in memory first
        self.nbytes += self._file.write(np.ascontiguousarray(values, self.dtype).view(np.uint8).data)

    def emptied(self) -> Iterator[bytes]:
        with self._file:
            self._file.seek(0)
            yield from pieces_of(self._file)


def pieces_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(PIECE), b"")


def dump(tree: object) -> Iterator[bytes | memoryview]:
    """The file's content, piece by piece."""
    arrays: list[Array | Growing] = []
    offsets: dict[int, int] = {}
    size = 0

    def describe(node: object) -> object:
        nonlocal size
        if is_dataclass(node):
            node = {field.name: getattr(node, field.name) for field in fields(node)}
        if isinstance(node, dict):
            return {name: describe(child) for name, child in node.items()}
        if not isinstance(node, np.ndarray | Growing):
            return node
        if id(node) not in offsets:  # models share arrays, such as the graph's
            offsets[id(node)] = size
            arrays.append(node)
            size += node.nbytes + -node.nbytes % ALIGNMENT
        return [node.dtype.str, node.shape, offsets[id(node)]]

    description = json.dumps(describe(tree)).encode()
    checksum = 0
    for array in arrays:
        pieces: Any = array.emptied() if isinstance(array, Growing) else [array.ravel().view(np.uint8).data]
        for piece in chain(pieces, [bytes(-array.nbytes % ALIGNMENT)]):
            yield piece
            checksum = zlib.crc32(piece, checksum)
    yield description + FOOTER.pack(len(description), zlib.crc32(description, checksum))


def save(pieces: Iterable[bytes | memoryview], path: Path, *, sealed: bool = True) -> None:
    """Write so that `path` is either absent or whole, whenever the process dies."""
    partial = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}.partial")
    try:
        with partial.open("wb") as file:
            file.writelines(pieces)
        if sealed:
            os.utime(partial, (SEALED, SEALED))
        sync(partial)
        partial.replace(path)
        sync(path.parent)
    finally:
        partial.unlink(missing_ok=True)


def load(types: Mapping[str, Any], path: Path, defaults: Mapping[str, Any] = {}) -> dict[str, Any]:
    """Map the file back, as a value of each of these types, or its default. Its arrays are read-only."""
    with path.open("rb") as file:
        stat = os.fstat(file.fileno())
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if stat.st_size else b""
    # Summing the file takes longer than an answer, so only one that was touched since is summed.
    return parse(types, memoryview(content), defaults, check=stat.st_mtime != SEALED)


def parse(
    types: Mapping[str, Any], content: memoryview, defaults: Mapping[str, Any] = {}, *, check: bool = True
) -> dict[str, Any]:
    try:
        body, (length, checksum) = content[: -FOOTER.size], FOOTER.unpack(content[-FOOTER.size :])
        if check and zlib.crc32(body) != checksum:
            raise DamagedFileError
        tree = {**defaults, **json.loads(bytes(body[-length:]))}
        return {name: _build(kind, tree[name], body) for name, kind in types.items()}
    except (ValueError, TypeError, KeyError, struct.error) as error:
        raise DamagedFileError from error


def sync(path: Path) -> None:
    """Put a file, or a folder's list of files, on the disk."""
    if os.name == "posix":  # Windows can open neither for this
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _build(hint: Any, node: Any, content: memoryview) -> object:
    """A field that has a default may be missing, so that older files still open."""
    if isinstance(node, dict):
        kind = get_args(hint)[0] if isinstance(hint, UnionType) else hint  # `Traits | None`
        hints = _hints(kind)
        return kind(**{name: _build(hints[name], node[name], content) for name in hints.keys() & node})
    if isinstance(node, list):
        dtype, shape, offset = node
        return np.ndarray(shape, np.dtype(dtype), content, offset)
    return node


_hints = cache(get_type_hints)
