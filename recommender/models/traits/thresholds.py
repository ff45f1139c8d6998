"""Between stars and the noisy affinity, in both directions."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from loader.core.packed import Array

HALF_STARS = np.arange(1, 11) / 2
NOISES = np.geomspace(0.15, 1.6, 40)  # standard deviations; each user's is rounded to one of these
REACH, STEPS = 4.0, 32  # the table covers affinities within ±REACH, with STEPS to a unit
POINTS = int(2 * REACH * STEPS) + 1
RANGE = 0.8

_BETWEEN_NOISES = NOISES[1:] * NOISES[:-1]
_Z = np.linspace(-6, 6, 601)
_CDF = np.array([math.erfc(-z / math.sqrt(2)) / 2 for z in _Z.tolist()])  # NumPy has no normal CDF


class Forecast(NamedTuple):
    stars: Array
    low: Array
    high: Array
    like_probability: Array


def half_star_of(stars: Array) -> Array:
    """Positions in HALF_STARS."""
    positions: Array = (stars * 2 - 0.5).astype(np.int8)
    return positions


def star_counts(stars: Array) -> Array:
    return np.bincount(half_star_of(stars), minlength=len(HALF_STARS))


def noise_class(variance: Array | float) -> Array:
    """Positions in NOISES."""
    positions: Array = _BETWEEN_NOISES.searchsorted(variance)
    return positions


@dataclass(frozen=True)
class Thresholds:
    levels: Array  # the star values that the data uses; two, for likes and dislikes
    cuts: Array  # between them
    # A rating says that the noisy affinity lies between two cuts. Near a given affinity that is as good as
    # a Gaussian observation, whose value and precision these hold: noise × half star × affinity.
    values: Array
    precisions: Array

    @classmethod
    def fit(cls, counts: Array) -> Thresholds:
        """Cut a standard normal into the shares of these `star_counts`, which fixes the affinity's scale."""
        from scipy.special import ndtri

        levels, shares = HALF_STARS[counts > 0], np.cumsum([0, *counts[counts > 0]]) / counts.sum()
        # A value that the data never uses, such as a newcomer's 4.5, lies between its neighbours.
        low, high = (ndtri(np.interp(HALF_STARS, levels, edge)) for edge in (shares[:-1], shares[1:]))
        return cls(levels, ndtri(shares[1:-1]), *_observations(low, high))

    def observe(self, noise: Array, half_stars: Array, affinities: Array) -> tuple[Array, Array]:
        """Each rating as a Gaussian observation: its value and its precision."""
        points = np.minimum(np.maximum(affinities * STEPS + (REACH * STEPS + 0.5), 0), POINTS - 1).astype(int)
        cells = (noise * len(HALF_STARS) + half_stars) * POINTS + points
        return self.values.take(cells), self.precisions.take(cells)

    def forecast(self, mean: Array, variance: Array, like_from: float) -> Forecast:
        """From the noisy affinity's mean and variance to stars, the narrowest 80% range, and a like."""
        levels = self.levels
        below = np.zeros((*mean.shape, len(levels) + 1))
        below[..., 1:-1] = np.interp((self.cuts - mean[..., None]) / np.sqrt(variance)[..., None], _Z, _CDF)
        below[..., -1] = 1
        stars = (below[..., 1:] - below[..., :-1]) @ levels
        first, last = self._ranges
        mass = below.take(last + 1, axis=-1) - below.take(first, axis=-1)
        best = np.where(mass >= RANGE, last - first - mass / 2, np.inf).argmin(axis=-1)
        low, high = np.minimum(levels[first[best]], stars), np.maximum(levels[last[best]], stars)
        return Forecast(stars, low, high, 1 - below[..., levels.searchsorted(like_from)])

    @cached_property
    def _ranges(self) -> tuple[Array, ...]:
        return np.triu_indices(len(self.levels))


def _observations(low: Array, high: Array) -> tuple[Array, Array]:
    """Match the slope and curvature of log P(low < affinity + noise < high) at each tabulated affinity."""
    from scipy.special import log_ndtr

    affinity, noise = np.linspace(-REACH, REACH, POINTS), NOISES[:, None, None]
    a, b = ((np.clip(cut, -30, 30)[:, None] - affinity) / noise for cut in (low, high))
    # The lower tail keeps its digits where the upper one rounds to 1, so mirror into it.
    near, far = log_ndtr(np.minimum(b, -a)), log_ndtr(np.minimum(a, -b))
    log_mass = near + np.log1p(-np.exp(far - near))
    at_a, at_b = (np.exp(-(z**2) / 2 - log_mass) / math.sqrt(2 * math.pi) for z in (a, b))
    slope = (at_a - at_b) / noise
    precision = np.maximum(slope**2 + (b * at_b - a * at_a) / noise**2, 1e-4)
    return (affinity + slope / precision).astype(np.float32), precision.astype(np.float32)
