"""A batch's scores before they are put together, which is what reasons are read from."""

from dataclasses import dataclass, field

import numpy as np

from loader.core.packed import Array
from recommender.models.blend.focus import Interests
from recommender.models.blend.makers import Following


@dataclass
class Parts:
    opinions: Array  # parallel to the histories: how much each film counts, for or against
    lengths: Array  # a column: the number of films, or 1 for none
    short: Array  # a column; see `Mix.shortness`
    unsure: Array  # a column: how far the history's films are placed by their descriptions
    following: Following | None
    interests: Interests
    pool: Array = field(
        default_factory=lambda: np.zeros(0, int)
    )  # the movies that the terms have columns for
    terms: dict[str, Array] = field(default_factory=dict)  # users × the pool; these are added
    factors: dict[str, Array] = field(default_factory=dict)  # users × the candidates; logs of what multiplies

    def terms_of(self, user: int, movies: Array) -> dict[str, Array]:
        columns = self.pool.searchsorted(movies)
        return {name: values[user, columns] for name, values in self.terms.items()}
