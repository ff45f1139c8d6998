"""The one path from a model's scores to lists. Evaluation takes it too, so it measures what is served."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from loader.core.packed import Array
from recommender.models.numerics.top import NEVER
from recommender.models.popular import Popular
from recommender.models.protocol import Scope, Scores
from recommender.models.ratings import Ratings

Scorer = Callable[[Ratings, Scope], Scores]


@dataclass(frozen=True)
class Ranker:
    score: Scorer
    popular: Popular
    original: Array  # see `Catalogue.original`
    scope: Scope

    def candidates(self, seen: Ratings) -> Scores:
        """The model's scores, with NEVER for doubles and for what each user may have seen.

        A user of whom the model knows nothing gets the popular films.
        """
        histories = seen.certain()
        scores = self.score(histories, self.scope)
        values, movies = scores.values, scores.movies
        values[scores.blank_users(histories)] = self.popular.standing[movies]
        values[:, np.flatnonzero(self.original[movies] != movies)] = NEVER
        if len(movies):
            films = self.original[seen.movies.values]
            columns = np.minimum(movies.searchsorted(films), len(movies) - 1)
            scored = movies[columns] == films
            values[seen.users[scored], columns[scored]] = NEVER
        return scores

    def filtered(self, values: Array, movies: Array) -> Array:
        """The same array, with NEVER for the movies that filters rule out. `top` then cuts it to lists."""
        if self.scope.allowed is not None:
            values[:, ~self.scope.allowed[movies]] = NEVER
        return values
