"""The leading traits as lines that a person can read their place on."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from loader.core.packed import Array

LINES = 4
AT_EACH_END = 3  # films
WELL_KNOWN = 300  # films that the lines are drawn among


@dataclass(frozen=True, eq=False)
class Lines:
    """The leading traits, turned so that they are uncorrelated and the strongest is first."""

    ends: Array  # lines × 2 × well-known movies
    centre: Array  # the average user's preferences
    directions: Array  # preferences × lines, in standard deviations among users

    @classmethod
    def fit(cls, centre: Array, covariance: Array, traits: Array, counts: Array) -> Lines:
        """The principal axes of the affinities among the best-known movies, from the users' preferences."""
        squares, axes = np.linalg.eigh(covariance)
        spreads, axes = np.sqrt(squares.clip(0))[::-1].astype(np.float32), axes.T[::-1].astype(np.float32)
        spreads, axes = spreads[spreads > 1e-3], axes[spreads > 1e-3]
        known = np.argsort(-counts, kind="stable")[: min(WELL_KNOWN, np.count_nonzero(counts))]
        effects = traits[known] @ axes.T * spreads
        positions, _, turn = np.linalg.svd(effects - effects.mean(axis=0), full_matrices=False)
        # An axis has no sign of its own. The best-known movie gives it one, which any training repeats.
        signs = np.where(positions[:1] < 0, np.float32(-1), np.float32(1))
        positions, turn = positions * signs, turn * signs.T
        order = known[np.argsort(positions[:, :LINES], axis=0)].T
        few = min(AT_EACH_END, len(known) // 2)
        ends = np.stack([order[:, :few], order[:, ::-1][:, :few]], axis=1)
        return cls(ends, centre, axes.T / spreads @ turn[:LINES].T)

    def places(self, mean: Array) -> list[float]:
        """From -1 to 1: at 0.8, a person is further right than 90% of people."""
        return [math.erf(z / math.sqrt(2)) for z in (mean[:-1] - self.centre) @ self.directions]
