"""Lists of strings and lists of lists, held in flat NumPy arrays so that they can be mapped from a file."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def starts_of(lengths: Array) -> Array:
    """Where each of some consecutive runs starts, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=starts[1:])
    return starts


def runs(sizes: Array, room: int) -> list[tuple[int, int]]:
    """Cut some items into runs whose sizes add up to about `room`: where each starts, and where it ends.

    >>> runs(np.array([3, 3, 3, 3]), 7)
    [(0, 2), (2, 4)]
    """
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // room, prepend=-1)).tolist()
    return list(pairwise([*cuts, len(sizes)]))


@dataclass(frozen=True, eq=False)
class Strings:
    """A read-only list of strings.

    >>> names = Strings.of(["Amélie", "Heat"])
    >>> names[0], names.find("Heat"), names.find("Alien")
    ('Amélie', 1, None)
    """

    utf8: Array
    starts: Array

    @classmethod
    def of(cls, strings: Iterable[str]) -> Strings:
        encoded = [text.encode() for text in strings]
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return cls(np.frombuffer(b"".join(encoded), np.uint8), starts_of(lengths))

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview]:
        # Indexing a memoryview is several times quicker than indexing an array.
        return self.utf8.data, self.starts.data

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, position: SupportsIndex) -> str:
        utf8, starts = self._views
        at = position.__index__()
        return str(utf8[starts[at] : starts[at + 1]], "utf-8")

    def __iter__(self) -> Iterator[str]:
        utf8 = self.utf8.tobytes()
        return (utf8[start:end].decode() for start, end in pairwise(self.starts.tolist()))

    def find(self, text: str) -> int | None:
        """The position of `text`, if the strings are sorted."""
        at = bisect_left(self, text)
        return at if at < len(self) and self[at] == text else None


@dataclass(frozen=True, eq=False)
class Ragged:
    """A read-only list of integer lists: the pattern of a CSR matrix.

    >>> lists = Ragged.group(np.array([2, 0, 2]), np.array([7, 8, 9]), 3)
    >>> lists[2].tolist(), lists.lengths.tolist()
    ([7, 9], [1, 0, 2])
    """

    values: Array
    starts: Array

    @classmethod
    def of(cls, rows: Sequence[Array]) -> Ragged:
        return cls(np.concatenate(rows), starts_of(np.array([len(row) for row in rows])))

    @classmethod
    def group(cls, rows: Array, values: Array, count: int) -> Ragged:
        """Put each value in its row, keeping their order."""
        order = np.argsort(rows, kind="stable")
        return cls(values[order].astype(np.int32), starts_of(np.bincount(rows, minlength=count)))

    @classmethod
    def joined(cls, parts: Sequence[Ragged]) -> Ragged:
        """Their rows, one part after another."""
        if len(parts) == 1:
            return parts[0]
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.values for part in parts]), starts_of(lengths))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> Array:
        return self.values[self.span(row)]

    def span(self, row: int) -> slice:
        """Where one row lies in `values`, and in any array parallel to it."""
        return slice(self.starts[row], self.starts[row + 1])

    def spans(self, rows: Array) -> tuple[Array, Array]:
        """The positions in `values` of several rows, end to end, and which of `rows` owns each."""
        first = self.starts[rows]
        lengths = self.starts[rows + 1] - first
        owners = np.repeat(np.arange(len(rows)), lengths)
        return np.arange(len(owners)) + (first - np.cumsum(lengths) + lengths)[owners], owners

    def split(self, parallel: Array) -> list[Array]:
        """Each row's part of an array that is parallel to `values`."""
        return [parallel[start:end] for start, end in pairwise(self.starts.tolist())]

    def first(self, n: int | Array) -> Ragged:
        """With only the first `n` values of each row. Each row may have an `n` of its own."""
        kept = np.arange(len(self.values)) < (self.starts[:-1] + n)[self.rows]
        return Ragged(self.values[kept], starts_of(np.minimum(self.lengths, n)))

    def gather(self, rows: Array) -> Array:
        """The values of several rows, end to end."""
        return self.values[self.spans(rows)[0]]

    @property
    def lengths(self) -> Array:
        lengths: Array = self.starts[1:] - self.starts[:-1]
        return lengths

    @property
    def rows(self) -> Array:
        """The row of each value."""
        return np.arange(len(self), dtype=np.int32).repeat(self.lengths)
