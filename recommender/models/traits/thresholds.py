"""Between stars and the noisy affinity, in both directions."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from loader.core.packed import Array
from recommender.models.numerics.jit import compilable
from recommender.models.numerics.vectors import marked, on_curve, pick, put, scatter

HALF_STARS = np.arange(1, 11) / 2
NOISES = np.geomspace(0.15, 1.6, 40)  # standard deviations; each user's is rounded to one of these
REACH, STEPS = 4.0, 32  # the table covers affinities within ±REACH, with STEPS to a unit
POINTS = int(2 * REACH * STEPS) + 1
RANGE = 0.8

_BETWEEN_NOISES = NOISES[1:] * NOISES[:-1]
_FARTHEST, _PER_UNIT = 6, 50
_Z = np.linspace(-_FARTHEST, _FARTHEST, 2 * _FARTHEST * _PER_UNIT + 1)
_CDF = np.array([math.erfc(-z / math.sqrt(2)) / 2 for z in _Z.tolist()])  # NumPy has no normal CDF


class Forecast(NamedTuple):
    stars: Array
    low: Array
    high: Array
    like_probability: Array


@compilable
def half_star_of(stars: Array) -> Array:
    """Positions in HALF_STARS."""
    positions: Array = (stars * 2 - 0.5).astype(np.int8)
    return positions


def star_counts(stars: Array) -> Array:
    return np.bincount(half_star_of(stars), minlength=len(HALF_STARS))


@compilable
def noise_class(variance: Array | float) -> Array:
    """Positions in NOISES."""
    positions: Array = np.searchsorted(_BETWEEN_NOISES, variance)
    return positions


@dataclass(frozen=True, eq=False)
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

    @compilable
    def observe(self, noise: int, half_stars: Array, affinities: Array) -> tuple[Array, Array]:
        """Each of a user's ratings as a Gaussian observation: its value and its precision."""
        points = np.minimum(np.maximum(affinities * STEPS + (REACH * STEPS + 0.5), 0), POINTS - 1)
        cells = half_stars.astype(np.int64) * POINTS + points.astype(np.int64)
        return pick(self.values[noise].ravel(), cells), pick(self.precisions[noise].ravel(), cells)

    @compilable
    def below(self, level: int, means: Array, spreads: Array) -> Array:
        """The chance of fewer stars than a level, for noisy affinities of these means and deviations."""
        if not 0 < level < len(self.levels):
            return np.full(len(means), 1.0 if level else 0.0)
        return on_curve(_CDF, ((self.cuts[level - 1] - means) / spreads + _FARTHEST) * _PER_UNIT)

    @compilable
    def level_of(self, stars: float) -> int:
        """The first that has as many."""
        return len(marked(self.levels < stars))

    @compilable
    def forecast(self, means: Array, spreads: Array, like_from: float) -> Forecast:
        """Stars, the narrowest 80% range, and the chance of a like."""
        levels, stars = self.levels, np.zeros(len(means))
        below = [self.below(level, means, spreads) for level in range(len(levels) + 1)]
        low, high, cost = np.zeros(len(means)), np.zeros(len(means)), np.full(len(means), np.inf)
        for first in range(len(levels)):
            stars += (below[first + 1] - below[first]) * levels[first]
            for last in range(first, len(levels)):
                mass = below[last + 1] - below[first]
                better = marked((mass >= RANGE) & (last - first - mass / 2 < cost))
                if len(better):
                    scatter(cost, better, last - first - pick(mass, better) / 2)
                    put(low, better, levels[first])
                    put(high, better, levels[last])
        liking = 1 - below[self.level_of(like_from)]
        return Forecast(stars, np.minimum(low, stars), np.maximum(high, stars), liking)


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
