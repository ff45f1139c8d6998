"""Counts which films are watched soon after which, a film at a time, with no films × films matrix."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numba.typed import List

from loader.core.packed import Array, Ragged, runs, starts_of
from recommender.models.numerics.blocks import Blocks, itself
from recommender.models.numerics.products import best, kernel
from recommender.models.numerics.sparse import sparse

N_WAYS = 4  # of being near, which `transitions.WAYS` names
FADING = 3.0  # steps, over which "after" and "before" fall to a third
GRAIN = 2.0**-10  # weights are multiples of this, so their sums and ties are the same in any order
ROOM = 2**17  # pairs of films that one run may have

Pairs = tuple[
    Array, Array, Array
]  # for each film of a run, where its own start; the other films; their counts


class Run(NamedTuple):
    first: int
    limits: Array  # for each film from `first` on
    n_movies: int


class Line(NamedTuple):
    """Histories end to end. Each is followed by a gap, so that no window reaches into another."""

    movies: Array
    places: Ragged  # of each movie
    weights: Array  # the steps of a window × ways

    @classmethod
    def of(cls, histories: Ragged, n_movies: int, window: int) -> Line:
        places = np.arange(len(histories.values), dtype=np.int32) + (histories.rows + 1) * np.int32(window)
        line = np.full(len(places) + (len(histories) + 1) * window, -1, np.int32)
        line[places] = histories.values
        by_film = sparse(histories, n_movies, places).tocsc()
        steps = np.arange(-window, window + 1)
        fading = GRAIN * np.ceil(np.exp((1 - np.abs(steps)) / FADING) / GRAIN)
        weights = np.column_stack([steps == 1, fading * (steps > 0), fading * (steps < 0), (steps != 0) / 4])
        return cls(line, Ragged(by_film.data, by_film.indptr), weights.astype(np.float32))

    def pairs(self, run: Run) -> Pairs:
        starts = self.places.starts[run.first : run.first + len(run.limits) + 1]
        most = np.minimum(np.diff(starts).astype(np.int64) * len(self.weights), run.n_movies).sum()
        found = (
            np.zeros(len(starts), np.int64),
            np.empty(most, np.int32),
            np.empty((most, N_WAYS), np.float32),
        )
        _pairs(run.first, run.n_movies, starts, self.places.values, self.movies, self.weights, found)
        return found[0], found[1][: found[0][-1]], found[2][: found[0][-1]]


def count(histories: Blocks[Ragged], viewers: Array, limits: Array, window: int) -> tuple[Ragged, Array]:
    """For each film, up to `limits` films that are nearest it in the `histories`, and their counts by way."""
    lines = histories.joined(Ragged.joined, itself).map(Line.of, len(viewers), window)
    sizes = np.minimum(viewers * 2 * window, len(viewers)) + 1
    each = [
        Run(first, limits[first:last], len(viewers))
        for first, last in runs(sizes, ROOM * histories.engine.grain)
    ]
    targets, counts = zip(*lines.solved(Line.pairs, _nearest, each), strict=True)
    return Ragged.joined(targets), np.concatenate(counts)


def _nearest(parts: list[Pairs], run: Run) -> tuple[Ragged, Array]:
    starts = starts_of(run.limits)
    targets, counts = np.zeros(starts[-1], np.int32), np.zeros((starts[-1], N_WAYS), np.float32)
    _strongest(List(parts), run.n_movies, starts, targets, counts)
    kept = np.flatnonzero(counts.any(axis=1))
    return Ragged(targets[kept], kept.searchsorted(starts)), counts[kept]


@kernel
def _pairs(
    first: int, n_movies: int, starts: Array, places: Array, line: Array, weights: Array, found: Pairs
) -> None:
    """Each film's others are in the order in which they were met."""
    (ends, others, counts), window = found, len(weights) // 2
    slots, end = np.full(n_movies, -1, np.int64), 0
    for film in range(len(starts) - 1):
        for place in places[starts[film] : starts[film + 1]]:
            for step in range(len(weights)):
                other = line[place + step - window]
                if other >= 0 and other != first + film:
                    slot = slots[other]
                    if slot < ends[film]:
                        slot = slots[other] = end
                        others[slot], end = other, end + 1
                        for way in range(N_WAYS):
                            counts[slot, way] = 0
                    for way in range(N_WAYS):
                        counts[slot, way] += weights[step, way]
        ends[film + 1] = end


@kernel
def _strongest(parts: list[Pairs], n_movies: int, edge_starts: Array, targets: Array, counts: Array) -> None:
    row, met = np.zeros((n_movies, N_WAYS), np.float32), np.empty(n_movies, np.int32)
    for film in range(len(edge_starts) - 1):
        n_met = 0
        for starts, others, theirs in parts:
            for at in range(starts[film], starts[film + 1]):
                other = others[at]
                if row[other, N_WAYS - 1] == 0:
                    met[n_met] = other
                    n_met += 1
                for way in range(N_WAYS):
                    row[other, way] += theirs[at, way]

        merits = np.array([row[other, 1] + row[other, 2] / 2 for other in met[:n_met]])
        for at, chosen in enumerate(
            best(merits, edge_starts[film + 1] - edge_starts[film]), edge_starts[film]
        ):
            targets[at] = met[chosen]
            for way in range(N_WAYS):
                counts[at, way] = row[met[chosen], way]
        for other in met[:n_met]:
            for way in range(N_WAYS):
                row[other, way] = 0
