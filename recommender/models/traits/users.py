"""What is believed of a user before their stars are looked at: their prior, and their noise."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from loader.core.packed import Array
from recommender.models.numerics.jit import compilable
from recommender.models.numerics.vectors import weighted_sum

NOISE_PRIOR = 30  # the typical noise counts as this many of a user's own ratings


@dataclass(frozen=True, eq=False)
class UserPrior:
    """What the choice of films alone says: base + by_count × log(n) + Σ by_movie[watched] / √n."""

    base: Array
    by_count: Array
    by_movie: Array
    variances: Array
    fewest: float  # nearly everyone in training had watched this many
    average: Array  # of the training users' prior means,
    explained: Array  # and their variance

    @compilable
    def given(self, movies: Array) -> tuple[Array, Array]:
        """The prior's means and precisions. A history shorter than most in training is believed in part."""
        count, doubt = max(len(movies), 1), max(1 - len(movies) / self.fewest, 0.0)
        chosen = weighted_sum(self.by_movie, movies, np.full(len(movies), count**-0.5))
        usual = self.base + self.by_count * np.log(count)
        means = chosen + usual + doubt * (self.average - usual)
        return means.astype(np.float32), (1 / (self.variances + doubt * self.explained)).astype(np.float32)


@compilable
def own_noise(typical: float, assumed: Any, squares: Any, expected: Any) -> Any:
    """A user's noise variance: the assumed one × their squared errors ÷ those expected, shrunk to typical."""
    return (NOISE_PRIOR * typical + squares * assumed**2) / (NOISE_PRIOR + expected * assumed)
