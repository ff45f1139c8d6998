"""Measures of lists and of probabilities."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pandas as pd

from loader.core.errors import DataError
from loader.core.packed import Array, Ragged
from recommender.models.ratings import Ratings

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


def hidden_stars(lists: Ragged, hidden: Ratings, n: int) -> Array:
    """Users × n: the hidden rating of each listed movie, or 0."""
    stars, users = np.zeros((len(lists), n), np.float32), lists.rows
    if len(users):
        stars[users, np.arange(len(users)) - lists.starts[users]] = hidden.matrix(hidden.stars)[
            users, lists.values
        ]
    return stars


def ndcg(hits: Array, relevant: Array) -> Array:
    """Each user's, with binary gains. The ideal list is cut at the user's number of relevant movies."""
    discounts = 1 / np.log2(np.arange(hits.shape[1]) + 2)
    gains: Array = hits @ discounts / np.cumsum(discounts)[np.minimum(relevant, len(discounts)) - 1]
    return gains


def mean_and_error(values: Array, users: Array | None = None) -> tuple[float, float]:
    """The mean, and its standard error. The values of one user are not taken to be independent."""
    if not len(values):
        raise DataError("The data has too few likes to run this protocol.")
    deviations = values - np.mean(values)
    sums = deviations if users is None else np.bincount(users, deviations)
    return float(np.mean(values)), float(np.linalg.norm(sums) / len(values))


class Estimate(NamedTuple):
    mean: float
    error: float
    rows: int
    paired: tuple[float, float] | tuple[()]  # the difference from the first model, and its standard error


def compared(table: pd.DataFrame, figure: str, unit: str = "user") -> dict[str, Estimate]:
    """From a row for each split, model and `unit`. A difference is over the rows that both models have."""
    if table.empty:
        raise DataError("The data has too few likes to run this protocol.")
    estimates, first = {}, None
    for name, rows in table.set_index(["split", unit]).groupby("model", sort=False)[figure]:
        paired = () if first is None else _of((rows - first).dropna(), unit)
        estimates[str(name)] = Estimate(*_of(rows, unit), len(rows), paired)
        first = rows if first is None else first
    return estimates


def _of(rows: pd.Series[float], unit: str) -> tuple[float, float]:
    return mean_and_error(rows.to_numpy(), rows.index.get_level_values(unit).to_numpy())
