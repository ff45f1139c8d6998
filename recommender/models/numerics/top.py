"""The best few of each row of scores."""

import numpy as np

from loader.core.packed import Array, Ragged
from recommender.models.numerics.jit import compilable, jitted
from recommender.models.numerics.vectors import copy, marked, nth_largest, pick

NEVER = -np.inf  # the score of a movie that cannot be recommended
MOST = np.finfo(np.float32).max
DIGITS = 9  # scores that agree this far are tied, so that the order of a sum never decides a rank


def batch_size(n_movies: int) -> int:
    """How many users to score at once, so that their scores stay within a few megabytes."""
    return max(1, 2**20 // n_movies)


def top(scores: Array, n: int) -> Ragged:
    """Each row's best `n` movies in order. Ties go to the lower position, which is the lower id.

    >>> top(np.array([[1.0, NEVER, 3.0, 1.0]]), 2)[0].tolist()
    [2, 0]
    """
    return Ragged(*_top(np.ascontiguousarray(scores), min(n, scores.shape[1])))


@jitted
def _top(scores: Array, n: int) -> tuple[Array, Array]:
    """Single precision finds the few that are near the top, and only those are sorted."""
    columns, starts = np.empty(len(scores) * n, np.int64), np.zeros(len(scores) + 1, np.int64)
    for row in range(len(scores) if n else 0):
        rough = np.minimum(np.maximum(scores[row], -MOST), MOST).astype(np.float32)
        nth = nth_largest(rough, n)
        floor = np.float32(max(nth - abs(nth) * 1e-6, -float(MOST)))
        near = marked((rough >= floor) & (scores[row] > NEVER))
        best = pick(near, descending(_rounded(pick(scores[row], near).astype(np.float64)))[:n])
        starts[row + 1] = starts[row] + len(best)
        copy(best, columns[starts[row] : starts[row + 1]])
    return columns[: starts[-1]], starts


@compilable
def descending(values: Array) -> Array:
    """The positions of float64 values, from the largest. Ties go to the earlier."""
    return np.argsort(-values, kind="mergesort")


@compilable
def _rounded(values: Array) -> Array:
    scale = 10.0 ** (DIGITS - 1 - np.floor(np.log10(np.maximum(np.abs(values), 1e-200))))
    rounded: Array = np.rint(values * scale) / scale
    return rounded
