"""Parts of G = XᵀX, for X users × films. G is a sum over users, and is never held whole."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import sposv, stpttr
from scipy.sparse import hstack

from loader.core.packed import Array, Ragged, runs, starts_of
from recommender.models.numerics.blocks import CORES, Blocks, total
from recommender.models.numerics.products import best, by_rows, kernel
from recommender.models.numerics.sparse import Sparse

ROOM = 2**26  # entries of triangles that are held at once: 256 MB
ROWS = 2**19  # entries of whole rows in one run
KEPT = 8192  # films in the corner of G that is kept: 256 MB too
PARTS = 32 * CORES  # rows differ widely in cost, so they are shared out in many parts

Rows = tuple[Array, Array, Array]  # a CSR matrix's starts, columns and values
Arrays = tuple[Rows, Rows, Array]  # a `Cooccurrence`, as kernels take it


@dataclass(frozen=True, eq=False)
class Cooccurrence:
    """G for some users. The most rated films come first: their rows cost most, so G among them is kept."""

    by_film: Rows
    by_user: Rows
    corner: Array  # G among the first films

    @classmethod
    def of(cls, by_film: Sparse, kept: int = KEPT) -> Cooccurrence:
        matrix = by_film.T.tocsr()  # which sorts each user's films
        # Unsigned indices spare Numba a check for negative ones.
        by_user = matrix.indptr, matrix.indices.view(f"u{matrix.indices.itemsize}"), matrix.data
        corner = np.zeros((min(kept, by_film.shape[0]),) * 2, np.float32)
        starts = by_film.indptr[: len(corner) + 1]
        by_rows(_lower_triangle, starts, by_film.indices, by_film.data, by_user, corner, parts=PARTS)
        _mirror(corner)
        return cls((by_film.indptr, by_film.indices, by_film.data), by_user, corner)

    @classmethod
    def joined(cls, parts: list[Sparse]) -> Cooccurrence:
        """From films × users, for some blocks of users. The list is emptied, to make room."""
        by_film = hstack(parts, format="csr")
        parts.clear()
        return cls.of(by_film)

    def rows(self, run: Choice) -> Array:
        rows = np.empty((len(run.sizes), len(run.discounts)), np.float32)
        _rows(run.first, (self.by_film, self.by_user, self.corner), rows)
        return rows

    def triangles(self, run: Groups) -> Array:
        """For each group, the lower triangle of G among its films, row after row."""
        groups, offsets = run.films, starts_of(_triangle_sizes(run.films))
        entries, gram = np.empty(offsets[-1], np.float32), (self.by_film, self.by_user, self.corner)
        places = Ragged.group(groups.values, np.arange(len(groups.values)), len(self.by_film[0]) - 1)
        layout = groups.values, groups.starts, groups.rows, offsets
        by_rows(_fill, places.starts, places.values, gram, layout, entries, parts=PARTS)
        return entries


class Choice(NamedTuple):
    """A run of films, from `first` on, that each choose so many others."""

    first: int
    sizes: Array
    discounts: Array  # of all films


class Groups(NamedTuple):
    """A run of sorted groups of films, and two values for each member."""

    films: Ragged
    products: Array
    penalties: Array


def strongest(gram: Blocks[Cooccurrence], discounts: Array, sizes: Array) -> tuple[Ragged, Array]:
    """For each film j, up to `sizes[j]` other films i with the largest G[i, j] × `discounts[i]`.

    Also returns G[i, j] for each of those.
    """
    step = 1 + ROWS * gram.engine.grain // max(len(sizes), 1)
    choices = [Choice(at, sizes[at : at + step], discounts) for at in range(0, max(len(sizes), 1), step)]
    films, products = map(np.concatenate, zip(*gram.solved(Cooccurrence.rows, _chosen, choices), strict=True))
    owners, found = Ragged(films, starts_of(sizes)).rows, np.flatnonzero(products)
    found = found[np.argsort(owners[found] * np.int64(len(sizes)) + films[found])]
    return Ragged.group(owners[found], films[found], len(sizes)), products[found]


def ridge_weights(gram: Blocks[Cooccurrence], sources: Ragged, products: Array, penalties: Array) -> Array:
    """Solves (G[S, S] + diag(penalties[S])) w = G[S, j] for each film j and its sources S."""
    groups = []
    for first, last in runs(_triangle_sizes(sources), ROOM // (2 * len(gram.shares) - 1) + 1):
        starts = sources.starts[first : last + 1]
        films, own = (each[starts[0] : starts[-1]] for each in (sources.values, products))
        groups.append(Groups(Ragged(films, starts - starts[0]), own, penalties[films]))
    return np.concatenate(
        [products[:0], *gram.solved(Cooccurrence.triangles, _regressed, groups, large=True)]
    )


def _chosen(parts: list[Array], run: Choice) -> tuple[Array, Array]:
    starts = starts_of(run.sizes)
    films, products = np.zeros(starts[-1], np.int32), np.zeros(starts[-1], np.float32)
    _strongest(starts, total(parts), run.discounts, films, products)
    return films, products


def _regressed(parts: list[Array], run: Groups) -> Array:
    weights, offsets = np.empty_like(run.products), starts_of(_triangle_sizes(run.films)).tolist()
    for group, (start, end) in enumerate(pairwise(offsets)):
        span = run.films.span(group)
        if size := span.stop - span.start:
            block = stpttr(size, total(part[start:end] for part in parts))[0]
            block.flat[:: size + 1] += run.penalties[span]
            weights[span] = sposv(block, run.products[span], overwrite_a=True)[1]
    return weights


def _triangle_sizes(groups: Ragged) -> Array:
    sizes: Array = groups.lengths * (groups.lengths + 1) // 2
    return sizes


@kernel
def _add_products(users: Array, values: Array, by_user: Rows, row: Array, first: int) -> None:
    """Add to `row[first:]` a film's entries of G, given who rated the film."""
    starts, films, their_values = by_user
    for at in range(len(users)):
        begin, end = starts[users[at]], starts[users[at] + 1]
        others, other_values, value = films[begin:end], their_values[begin:end], values[at]
        if first:  # from the far end, as few of a user's films are there
            for i in range(len(others) - 1, -1, -1):
                if others[i] < first:
                    break
                row[others[i]] += value * other_values[i]
        else:
            for i in range(len(others)):
                if others[i] >= len(row):
                    break
                row[others[i]] += value * other_values[i]


@kernel
def _row(film: int, gram: Arrays, row: Array) -> None:
    """Fill `row` with the film's row of G: the whole of it, or up to the diagonal."""
    (starts, users, values), by_user, corner = gram
    known = min(len(row), len(corner)) if film < len(corner) else 0
    for other in range(known):
        row[other] = corner[film, other]
    if known < len(row):
        row[known:] = 0
        begin, end = starts[film], starts[film + 1]
        _add_products(users[begin:end], values[begin:end], by_user, row, known)


@kernel
def _lower_triangle(
    first: int, last: int, starts: Array, users: Array, values: Array, by_user: Rows, corner: Array
) -> None:
    for film in range(first, last):
        begin, end = starts[film], starts[film + 1]
        _add_products(users[begin:end], values[begin:end], by_user, corner[film, : film + 1], 0)


@kernel
def _mirror(square: Array) -> None:
    """Copy the lower triangle to the upper, in tiles that fit the cache."""
    for top in range(0, len(square), 64):
        for column in range(top, len(square)):
            for row in range(top, min(top + 64, column)):
                square[row, column] = square[column, row]


@kernel
def _rows(first: int, gram: Arrays, rows: Array) -> None:
    for at in range(len(rows)):
        _row(first + at, gram, rows[at])
        rows[at, first + at] = 0


@kernel
def _strongest(starts: Array, rows: Array, discounts: Array, films: Array, products: Array) -> None:
    for film in range(len(rows)):
        for at, other in enumerate(
            best(rows[film] * discounts, starts[film + 1] - starts[film]), starts[film]
        ):
            films[at], products[at] = other, rows[film, other]


@kernel
def _fill(
    first: int,
    last: int,
    starts: Array,
    places: Array,
    gram: Arrays,
    layout: tuple[Array, Array, Array, Array],
    entries: Array,
) -> None:
    """Copy from each film's row of G to the block of every group that holds it. `places` are in `members`."""
    members, group_starts, groups, offsets = layout
    row = np.empty(len(starts), np.float32)
    for film in range(first, last):
        if starts[film] < starts[film + 1]:
            _row(film, gram, row[: film + 1])
        for place in places[starts[film] : starts[film + 1]]:
            begin = group_starts[groups[place]]
            line = place - begin
            out = entries[offsets[groups[place]] + line * (line + 1) // 2 :]
            for at in range(line + 1):
                out[at] = row[members[begin + at]]
