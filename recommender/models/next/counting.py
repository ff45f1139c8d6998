"""Counts which films are watched soon after which, a film at a time, with no films × films matrix."""

import numpy as np

from loader.core.packed import Array, Ragged, starts_of
from recommender.models.numerics.products import CORES, by_rows, kernel
from recommender.models.numerics.sparse import sparse

N_WAYS = 4  # of being near, which `transitions.WAYS` names
FADING = 3.0  # steps, over which "after" and "before" fall to a third


def count(histories: Ragged, n_movies: int, limits: Array, window: int) -> tuple[Ragged, Array]:
    """For each film, up to `limits` films that are nearest it in the `histories`, and their counts by way."""
    # Each history is followed by a gap, so that no window reaches into another.
    places = np.arange(len(histories.values)) + (histories.rows + 1) * window
    line = np.full(len(places) + (len(histories) + 1) * window, -1, np.int32)
    line[places] = histories.values
    by_film = sparse(histories, n_movies, places.astype(np.int32)).tocsc()
    del places

    steps = np.arange(-window, window + 1)
    fading = np.exp((1 - np.abs(steps)) / FADING)
    weights = np.column_stack([steps == 1, fading * (steps > 0), fading * (steps < 0), (steps != 0) / 4])
    starts = starts_of(limits)
    found = np.zeros(starts[-1], np.int32), np.zeros((starts[-1], N_WAYS), np.float32)
    by_rows(
        _count,
        by_film.indptr,
        by_film.data,
        line,
        weights.astype(np.float32),
        starts,
        *found,
        parts=16 * CORES,
    )
    kept = np.flatnonzero(found[1].any(axis=1))
    return Ragged(found[0][kept], kept.searchsorted(starts)), found[1][kept]


@kernel
def _count(
    first: int,
    last: int,
    starts: Array,
    places: Array,
    line: Array,
    weights: Array,
    edge_starts: Array,
    targets: Array,
    counts: Array,
) -> None:
    n_movies, window = len(starts) - 1, len(weights) // 2
    row, met = np.zeros((n_movies, N_WAYS), np.float32), np.empty(n_movies, np.int32)
    for film in range(first, last):
        n_met = 0
        for place in places[starts[film] : starts[film + 1]]:
            for step in range(len(weights)):
                other = line[place + step - window]
                if other >= 0 and other != film:
                    if row[other, N_WAYS - 1] == 0:
                        met[n_met] = other
                        n_met += 1
                    for way in range(N_WAYS):
                        row[other, way] += weights[step, way]

        begin, size = edge_starts[film], edge_starts[film + 1] - edge_starts[film]
        merits = np.zeros(size, np.float32)
        for other in met[:n_met]:  # an insertion sort of those that beat the weakest so far
            merit, at = row[other, 1] + row[other, 2] / 2, size - 1
            if merit > merits[at]:
                while at and merits[at - 1] < merit:
                    merits[at], targets[begin + at] = merits[at - 1], targets[begin + at - 1]
                    at -= 1
                merits[at], targets[begin + at] = merit, other
        for at in range(min(size, n_met)):
            for way in range(N_WAYS):
                counts[begin + at, way] = row[targets[begin + at], way]
        for other in met[:n_met]:
            for way in range(N_WAYS):
                row[other, way] = 0
