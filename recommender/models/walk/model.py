"""The `graph` model: you → films you watched → the films those lead to.

    score(film) = Σ stars ÷ 5 × weight, over the edges to it from each film that has 3 stars or is liked

This is the array form of cypher/browser/recommend.cypher.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from loader.core.packed import Array, Ragged
from recommender.models.explaining import Cause, UserHistory
from recommender.models.extension import Extension
from recommender.models.numerics.sparse import Sparse, sparse
from recommender.models.numerics.top import NEVER
from recommender.models.protocol import Scope, Scores, Terms
from recommender.models.ratings import FEW, Ratings, as_stars
from recommender.models.training import Training

FAIR = 3.0  # stars, from which a film is walked from


@dataclass(frozen=True)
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
            values = self.terms(histories).summed(len(histories), histories.n_movies)
            values[values == 0] = NEVER
        return Scores(
            values, blank=np.bincount(histories.users, self.shares(histories.stars), len(histories)) == 0
        )

    def explain(self, scores: Scores, history: UserHistory, movies: Array) -> list[list[Cause]]:
        terms = self.terms_of(history, movies)
        liked, watched = history.strongest(terms * history.liked), history.strongest(terms)
        causes = [
            because("liked", own) if own else because("watched", other)
            for own, other in zip(liked, watched, strict=True)
        ]
        return [[cause] if cause.films else [] for cause in causes]  # a mood's walk need not reach every film

    def terms(self, histories: Ratings, emphasis: Array | float = 1) -> Terms:
        """What the walked edges add to each user's scores, with each film's share times its `emphasis`."""
        shares = self.shares(histories.stars) * emphasis
        if len(histories) > FEW:  # SciPy is then worth its import
            sums = (histories.matrix(shares) @ self._matrix).tocoo()
            return Terms(sums.row, sums.col, sums.data)
        walked = np.flatnonzero(shares)
        edges, owners = self.targets.spans(histories.movies.values[walked])
        values = shares[walked][owners] * self.weights[edges]
        return Terms(histories.users[walked][owners], self.targets.values[edges], values)

    def terms_of(self, history: UserHistory, movies: Array) -> Array:
        """`movies` × one user's history: what the edge from each film of it adds to each score."""
        edges, owners = self.targets.spans(history.movies)
        rows = np.zeros(len(self.targets), np.int32)  # row 0 gathers the edges to other movies
        rows[movies] = np.arange(1, len(movies) + 1)
        weights = np.zeros((len(movies) + 1, len(history.movies)), np.float32)
        weights[rows[self.targets.values[edges]], owners] = self.weights[edges]
        terms: Array = weights[1:] * self.shares(history.stars)
        return terms

    def shares(self, stars: Array) -> Array:
        """How much each film of a history counts."""
        stars = as_stars(stars.astype(np.float64))
        return np.where(stars >= min(FAIR, self.like_from), stars / 5, 0)

    @cached_property
    def _matrix(self) -> Sparse:
        return sparse(self.targets, len(self.targets), self.weights.astype(np.float64))


def because(verb: str, films: list[int]) -> Cause:
    return Cause(verb, f"because {{who}} {verb} {{films}}", films)
