"""The `graph` model: you → films you watched → the films those lead to.

    score(film) = Σ stars ÷ 5 × weight, over the edges to it from each film that has 3 stars or is liked

This is the array form of cypher/browser/recommend.cypher.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from loader.core.packed import Array, Ragged
from recommender.models.explaining import Cause, UserHistory
from recommender.models.extension import Extension
from recommender.models.numerics.jit import compilable, jitted
from recommender.models.numerics.top import NEVER
from recommender.models.numerics.vectors import copy, sparse_block, sparse_sum
from recommender.models.protocol import Scope, Scores
from recommender.models.ratings import Ratings, as_stars
from recommender.models.training import Training

FAIR = 3.0  # stars, from which a film is walked from


@dataclass(frozen=True, eq=False)
class Walk:
    targets: Ragged  # of each movie's edges
    weights: Array  # parallel to those
    like_from: float

    @classmethod
    def fit(cls, training: Training) -> Self:
        from recommender.models.walk.regression import fit_edges

        return cls(*fit_edges(training), training.like_from)

    def extended(self, to: Extension) -> Self:
        targets, were = to.edges(self.targets)
        return replace(self, targets=targets, weights=self.weights[were])

    def score(
        self, histories: Ratings, scope: Scope, traverse: Callable[[Ratings], Array | None] | None = None
    ) -> Scores:
        """`traverse` stands in for the array form, whenever the store can run the walk itself."""
        values = traverse(histories) if traverse else None
        if values is None:
            values = self.sums(histories)
            values[values == 0] = NEVER
        return Scores(
            values, blank=np.bincount(histories.users, self.shares(histories.stars), len(histories)) == 0
        )

    def explain(self, scores: Scores, history: UserHistory, movies: Array) -> list[list[Cause]]:
        terms = self.edges(history.movies, movies) * self.shares(history.stars)
        liked, watched = history.strongest(terms * history.liked), history.strongest(terms)
        causes = [
            because("liked", own) if own else because("watched", other)
            for own, other in zip(liked, watched, strict=True)
        ]
        return [[cause] if cause.films else [] for cause in causes]  # a mood's walk need not reach every film

    @jitted
    def sums(self, histories: Ratings) -> Array:
        """Users × movies."""
        sums = np.empty((len(histories.movies.starts) - 1, len(self.targets.starts) - 1))
        for user in range(len(sums)):
            movies, stars = histories.of_user(user)
            copy(self.sum(movies, self.shares(stars)), sums[user])
        return sums

    @compilable
    def sum(self, movies: Array, shares: Array) -> Array:
        """What the edges from these movies add to the score of every movie."""
        return sparse_sum(self.targets, self.weights, movies, shares, len(self.targets.starts) - 1)

    @compilable
    def edges(self, sources: Array, movies: Array) -> Array:
        """The weights, `movies` × `sources`."""
        return sparse_block(self.targets, self.weights, sources, movies)

    @compilable
    def shares(self, stars: Array) -> Array:
        """How much each film of a history counts."""
        counted = as_stars(stars.astype(np.float64))
        shares: Array = counted / 5 * (counted >= min(FAIR, self.like_from))
        return shares


def because(verb: str, films: list[int]) -> Cause:
    return Cause(verb, f"because {{who}} {verb} {{films}}", films)
