"""Predicts from a film's description what ratings would say of it: how many watch it, and who.

Both are regressions on the facts first, and then on the themes for what the facts leave over. A new film
often has no themes, and if those took the facts' share it would be predicted as the average film.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from loader.core.packed import Array
from recommender.models.description import Description
from recommender.models.numerics.sparse import Sparse

PENALTY, THEME_PENALTY = 20.0, 15.0
COUNT_PENALTY, COUNT_THEME_PENALTY = 15.0, 5.0
ROUNDS = 3  # of reweighting, in the regression of counts
HALF_TRUSTED = 20.0  # ratings, with which a movie counts half in what is learned


def predicted(description: Description, targets: Array, counts: Array, years: Array | None = None) -> Array:
    """Each column of `targets`, learned from the rated movies. `years` stands in for their own."""
    weights = counts / (counts + HALF_TRUSTED)
    facts = _joined(description, description.eras(years))
    expected = _ridge(facts, targets, weights, PENALTY)(facts)
    if (themes := description.themes).shape[1]:
        expected += _ridge(themes, targets - expected, weights, THEME_PENALTY)(themes)
    return expected


def expected_counts(description: Description, counts: Array, years: Array) -> Array:
    """Two rows: each movie's, and what that would be if it were of `years`. It learns from counts above 0."""

    def facts(years: Array) -> Sparse:
        eras, has_votes = description.eras(years), description.graph.facts.votes[:, None] > 0
        return _joined(description, 2 * eras, 2 * eras * has_votes, eras * description.fame[:, None])

    as_they_are, rated = facts(description.graph.years), counts > 0
    start = np.log(np.sqrt(np.maximum(counts, 1e-3) * counts[rated].mean()))
    by_facts = _log_linear(as_they_are, counts, start, 0, COUNT_PENALTY)
    logs = np.stack([by_facts(as_they_are)[:, 0], by_facts(facts(years))[:, 0]])
    if (themes := description.themes).shape[1]:
        logs += _log_linear(themes, counts, logs[0], logs[0], COUNT_THEME_PENALTY)(themes)[:, 0]
    expected: Array = np.exp(np.minimum(logs, np.log(counts.max())))
    return expected


def _log_linear(
    features: Sparse, counts: Array, logs: Array, offset: Array | float, penalty: float
) -> Callable[[Sparse], Array]:
    """log E[count] = offset + features · effects, where the variance grows as the count to the power 1.5."""
    for _ in range(ROUNDS):
        means = np.exp(logs)
        working = logs - offset + np.minimum(counts / means - 1, 3)
        predict = _ridge(features, working[:, None], (counts > 0) * np.sqrt(means), penalty)
        logs = np.minimum(offset + predict(features)[:, 0], np.log(counts.max()))
    return predict


def _ridge(matrix: Sparse, targets: Array, weights: Array, penalty: float) -> Callable[[Sparse], Array]:
    """Returns what predicts from features. The weights count only against each other."""
    from recommender.models.numerics.products import Operator, multiply
    from recommender.models.numerics.solvers import conjugate_gradient

    used = np.flatnonzero(weights)
    matrix, targets = matrix[used], targets[used].astype(np.float32)
    weights = (weights[used] / weights[used].mean()).astype(np.float32)[:, None]
    features, means = Operator.of(matrix), (weights * targets).mean(axis=0)
    diagonal = matrix.power(2).T @ weights + np.float32(penalty)
    effects = conjugate_gradient(
        lambda x: features.T @ (weights * (features @ x)) + penalty * x,
        features.T @ (weights * (targets - means)),
        tolerance=0.01,
        precondition=lambda x: x / diagonal,
    )
    return lambda rows: multiply(rows.indptr, rows.indices, rows.data, effects) + means


def _joined(description: Description, *more: Array) -> Sparse:
    from scipy.sparse import csr_array, hstack

    parts = [csr_array(part) for part in (description.numbers, *more)]
    return hstack([*parts, description.links], "csr", np.float32)
