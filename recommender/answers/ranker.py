"""The one path from a model's scores to lists. Evaluation takes it too, so it measures what is served."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from loader.core.packed import Array
from recommender.models.numerics.jit import jitted
from recommender.models.numerics.top import NEVER
from recommender.models.numerics.vectors import marked, pick, put, row, scatter
from recommender.models.popular import Popular
from recommender.models.protocol import Scope, Scores
from recommender.models.ratings import Ratings

Scorer = Callable[[Ratings, Scope], Scores]


@dataclass(frozen=True, eq=False)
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
        if np.count_nonzero(blank := scores.blank_users(histories)):
            values[blank] = self.popular.standing[movies]
        _rule_out(values, movies, seen, self.original)
        return scores

    def filtered(self, values: Array, movies: Array) -> Array:
        """The same array, with NEVER for the movies that filters rule out. `top` then cuts it to lists."""
        if self.scope.allowed is not None:
            values[:, ~self.scope.allowed[movies]] = NEVER
        return values


@jitted
def _rule_out(values: Array, movies: Array, seen: Ratings, original: Array) -> None:
    columns = np.full(len(original), -1, np.int32)
    scatter(columns, movies, np.arange(len(movies)))
    doubles = marked(pick(original, movies) != movies)
    for user in range(len(values)):
        own = pick(columns, pick(original, row(seen.movies, user)))
        put(values[user], pick(own, marked(own >= 0)), NEVER)
        put(values[user], doubles, NEVER)
