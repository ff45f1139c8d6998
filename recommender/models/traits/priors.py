"""Prior means that are linear in what the graph knows, and the prior variances around them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from loader.core.packed import Array
from recommender.models.numerics.products import Operator
from recommender.models.numerics.solvers import conjugate_gradient

PENALTY = 10.0  # a feature's effect has a tenth of the variance that is left around the prior mean


@dataclass
class Prior:
    """One side's prior. Each row's means are `features @ weights`, plus the effects of its `makers`."""

    features: Array
    makers: Operator | None
    weights: Array
    means: Array
    variances: Array

    @classmethod
    def flat(cls, features: Array, makers: Operator | None, variances: Array) -> Prior:
        weights = np.zeros((features.shape[1], len(variances)), np.float32)
        return cls(features, makers, weights, features @ weights, variances.astype(np.float32))

    def learn(self, means: Array, variances: Array) -> None:
        """Move the prior toward the rows' posteriors."""
        self.weights = ridge(*self.equations(means, variances))
        trust, pulls = self._evidence(means, variances)
        self.means = self.features @ self.weights
        if (makers := self.makers) is not None:
            targets = makers.T @ (pulls - trust * self.means)
            effects = conjugate_gradient(
                lambda x: makers.T @ (trust * (makers @ x)) + PENALTY * x, targets, 0.05
            )
            self.means += makers @ effects
        self.variances = self.spread(means, variances) / len(means)

    def equations(self, means: Array, variances: Array) -> tuple[Array, Array]:
        """These rows' terms of the normal equations for `weights`."""
        trust, pulls = self._evidence(means, variances)
        if self.makers is not None:
            pulls -= trust * (self.means - self.features @ self.weights)
        return self.features.T @ (trust * self.features), self.features.T @ pulls

    def spread(self, means: Array, variances: Array) -> Array:
        """The sum of the rows' expected squared distances from their prior means."""
        spread: Array = ((means - self.means) ** 2 + variances).sum(axis=0, dtype=np.float64)
        return spread.astype(np.float32)

    def _evidence(self, means: Array, variances: Array) -> tuple[Array, Array]:
        """A posterior is part prior and part ratings. These are the second part's share, and that part.

        Regressed on whole posteriors, rows with few ratings would echo the prior and hold it where it is.
        """
        trust = np.maximum(1 - variances / self.variances, 0).max(axis=1, keepdims=True)
        return trust, means - (1 - trust) * self.means


def ridge(gram: Array, targets: Array) -> Array:
    weights: Array = np.linalg.solve(gram + PENALTY * np.eye(len(gram), dtype=np.float32), targets)
    return weights
