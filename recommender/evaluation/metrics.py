"""Measures of lists and of probabilities."""

from __future__ import annotations

import numpy as np

from loader.packed import Array

BINS = 10


def calibration_curve(probability: Array, happened: Array) -> tuple[Array, Array, Array]:
    """For each tenth of the scale in use: the mean probability, how often it came true, and the count."""
    bins = np.minimum(probability * BINS, BINS - 1).astype(int)
    counts = np.bincount(bins)
    said, seen = (
        np.bincount(bins, values)[counts > 0] / counts[counts > 0] for values in (probability, happened)
    )
    return said, seen, counts[counts > 0]


def calibration_error(probability: Array, happened: Array) -> float:
    said, seen, counts = calibration_curve(probability, happened)
    return float(np.average(np.abs(said - seen), weights=counts))
