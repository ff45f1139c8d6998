"""Sparse × dense products on every core. They are most of what fitting costs, and SciPy's use one core."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any, TypeVar, cast

import numba
import numpy as np
from threadpoolctl import ThreadpoolController

from loader.core.packed import Array, Ragged
from recommender.models.numerics.blocks import CORES, Blocks
from recommender.models.numerics.sparse import Sparse

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

# Reordering sums lets them use vector instructions; NaN and infinity keep their meaning.
OPTIONS: Any = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}


def kernel(function: F) -> F:
    """Compile once, keep on disk, and let other threads run meanwhile."""
    compiled = numba.njit(nogil=True, **OPTIONS)(function)
    with suppress(RuntimeError):  # no folder can be written, as in a read-only container
        compiled.enable_caching()
    return cast(F, compiled)


def by_rows(work: Callable[..., T], starts: Array, *arguments: Any, parts: int = 4 * CORES) -> list[T]:
    """Call `work(first, last, starts, *arguments)` on runs of rows that hold about equally many values."""
    if starts[-1] < 20_000:
        return [work(0, len(starts) - 1, starts, *arguments)]
    cuts = np.searchsorted(starts, np.linspace(0, starts[-1], parts, endpoint=False)).tolist()
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(lambda a, b: work(a, b, starts, *arguments), cuts, [*cuts[1:], len(starts) - 1]))


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Hold BLAS to one thread. Its idle threads spin, and would take the cores from our kernels."""
    with _libraries().limit(limits=1, user_api="blas"):
        yield


_libraries = cache(ThreadpoolController)


@dataclass(frozen=True, eq=False)
class Operator:
    """A sparse matrix X, held both by row and by column, for products with float32 arrays."""

    rows: Sparse
    columns: Sparse

    @classmethod
    def of(cls, matrix: Sparse) -> Operator:
        return cls(matrix, matrix.T.tocsr())

    @property
    def T(self) -> Operator:
        return Operator(self.columns, self.rows)

    def __matmul__(self, dense: Array) -> Array:
        return multiply(self.rows.indptr, self.rows.indices, self.rows.data, dense)


@dataclass(frozen=True, eq=False)
class Rows:
    """A sparse matrix X, held by row alone."""

    pattern: Ragged
    values: Array
    width: int

    @classmethod
    def of(cls, matrix: Sparse) -> Rows:
        return cls(Ragged(matrix.indices, matrix.indptr), matrix.data, matrix.shape[1])

    @classmethod
    def joined(cls, parts: list[Rows]) -> Rows:
        values = np.concatenate([part.values for part in parts])
        return cls(Ragged.joined([part.pattern for part in parts]), values, parts[0].width)

    def gram_times(self, dense: Array) -> Array:
        """Xᵀ(X dense) in one pass. X dense is never stored, as it would not fit the CPU's cache."""
        dense = np.ascontiguousarray(dense, np.float32)

        def part(first: int, last: int, starts: Array) -> Array:
            product = np.zeros_like(dense)
            _gram_times(first, last, starts, self.pattern.values, self.values, dense, product)
            return product

        return reduce(np.add, by_rows(part, self.pattern.starts, parts=min(CORES, 8)))

    def __matmul__(self, dense: Array) -> Array:
        return multiply(self.pattern.starts, self.pattern.values, self.values, dense)


@dataclass(frozen=True, eq=False)
class Tall:
    """Users × movies, as `Rows` for each share of the users."""

    shares: Blocks[Rows]
    width: int

    @classmethod
    def of(cls, blocks: Blocks[Any], width: int, rows: Callable[..., Rows], *arguments: Any) -> Tall:
        return cls(blocks.joined(Rows.joined, rows, *arguments), width)

    def gram_times(self, dense: Array) -> Array:
        return self.shares.sum(Rows.gram_times, dense)


def multiply(starts: Array, columns: Array, values: Array, dense: Array) -> Array:
    """A CSR matrix, given by its parts, times a dense one."""
    product = np.zeros((len(starts) - 1, dense.shape[1]), np.float32)
    by_rows(_multiply, starts, columns, values, np.ascontiguousarray(dense, np.float32), product)
    return product


@kernel
def _multiply(
    first: int, last: int, starts: Array, columns: Array, values: Array, dense: Array, product: Array
) -> None:
    for row in range(first, last):
        _add_rows(product[row], starts[row], starts[row + 1], columns, values, dense)


@kernel
def _gram_times(
    first: int, last: int, starts: Array, columns: Array, values: Array, dense: Array, product: Array
) -> None:
    inner = np.empty(dense.shape[1], np.float32)
    for row in range(first, last):
        inner[:] = 0
        _add_rows(inner, starts[row], starts[row + 1], columns, values, dense)
        for at in range(starts[row], starts[row + 1]):
            out, value = product[columns[at]], values[at]
            for k in range(len(inner)):
                out[k] += value * inner[k]


@kernel
def _add_rows(out: Array, at: int, end: int, columns: Array, values: Array, dense: Array) -> None:
    while at + 4 <= end:  # four at a time, to write `out` a quarter as often
        a, b = dense[columns[at]], dense[columns[at + 1]]
        c, d = dense[columns[at + 2]], dense[columns[at + 3]]
        p, q, r, s = values[at], values[at + 1], values[at + 2], values[at + 3]
        for k in range(len(out)):
            out[k] += p * a[k] + q * b[k] + r * c[k] + s * d[k]
        at += 4
    for rest in range(at, end):
        a, p = dense[columns[rest]], values[rest]
        for k in range(len(out)):
            out[k] += p * a[k]


@kernel
def best(merits: Array, n: int) -> Array:
    """The places of up to `n` of the largest positive merits, in order. Ties go to the earlier."""
    # The nth largest of a part is no more than that of the whole, so few places are left to sort.
    part = merits[:: 1 + int((len(merits) / (n + 1)) ** 0.5)]
    floor = np.partition(part, len(part) - n)[-n] if 0 < n < len(part) else 0
    kept = np.flatnonzero(merits >= floor if floor > 0 else merits > 0)
    if len(kept) > n > 0:
        kept = kept[merits[kept] >= np.partition(merits[kept], len(kept) - n)[-n]]
    places: Array = kept[np.argsort(-merits[kept], kind="mergesort")[:n]]
    return places
