"""A rough chance of a like. A logistic curve and one spread for all movies make it quick."""

from dataclasses import dataclass

import numpy as np

from loader.core.packed import Array
from recommender.models.numerics.jit import compilable
from recommender.models.numerics.vectors import dots, pick


@dataclass(frozen=True, eq=False)
class Liking:
    factors: Array
    biases: Array
    cut: float  # the affinity from which a movie is liked
    means: Array  # of the users' posteriors
    noises: Array

    @compilable
    def logs(self, user: int, movies: Array) -> Array:
        if not len(self.means):
            return np.zeros(len(movies), np.float32)
        below = (
            np.float32(self.cut) - dots(self.factors, movies, self.means[user]) - pick(self.biases, movies)
        )
        slope, one = np.float32(1.7 / np.sqrt(self.noises[user] + 0.08)), np.float32(1)
        logs: Array = np.log(one / (one + np.exp(slope * below)) + np.float32(1e-6))
        return logs


_NO_ROWS = np.zeros((0, 0), np.float32)
ANY_LIKING = Liking(_NO_ROWS, _NO_ROWS.ravel(), 0, _NO_ROWS, np.zeros(0))  # every movie is sure to be liked
