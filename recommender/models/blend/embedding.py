"""Every movie as a short vector, from who watches it. For one with few ratings, the graph predicts it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from loader.core.packed import Array
from recommender.models.extension import Extension, from_graph, trust_in
from recommender.models.graph import Graph

if TYPE_CHECKING:
    from recommender.models.numerics.products import Operator

DAMPING = 0.2  # components weaker than this share of the strongest count for less and less
SMOOTHING = 15.0  # viewers added to every movie's, so that a handful cannot give one a long vector
UNPROVEN = 0.3  # an unrated movie is taken to have this share of the audience that the graph expects


@dataclass(frozen=True)
class Embedding:
    """A low-rank form of the item-to-item regression under a heavy penalty, which suits a short history.

    The weight of movie i for movie j is vectors[i] · vectors[j] × audience[j].
    """

    vectors: Array
    audience: Array  # each movie's weighted number of viewers, or what the graph would expect of it

    @classmethod
    def fit(cls, interest: Operator, graph: Graph, rank: int, rng: np.random.Generator) -> Embedding:
        from recommender.models.numerics.solvers import leading_components

        counts = np.diff(interest.columns.indptr)
        audience = (interest.columns.power(2).sum(axis=1) + SMOOTHING).astype(np.float32)
        scale = audience**-0.5
        _, values, right = leading_components(interest.scaled(scale), rank, rng, rounds=3)
        vectors = right * scale[:, None] * np.sqrt(values**2 / (values**2 + DAMPING * values[0] ** 2))

        trust = trust_in(counts)
        expected = from_graph(graph, np.column_stack([vectors, np.log(audience)]), trust)
        vectors += (1 - trust) * expected[:, :-1]
        audience += (1 - trust[:, 0]) * np.exp(expected[:, -1]) * UNPROVEN
        return cls(vectors, audience)

    def extended(self, to: Extension) -> Embedding:
        expected = to.predicted(np.column_stack([self.vectors, np.log(self.audience)]))
        audience = np.where(
            to.counts, to.by_movie(self.audience), SMOOTHING + np.exp(expected[:, -1]) * UNPROVEN
        )
        return Embedding(expected[:, :-1].copy(), audience)

    def closeness(self, movies: Array, others: Array) -> Array:
        """Cosines, `movies` × `others`."""
        cosines: Array = unit_rows(self.vectors.take(movies, 0)) @ unit_rows(self.vectors.take(others, 0)).T
        return cosines


def unit_rows(rows: Array) -> Array:
    unit: Array = rows / np.sqrt(np.vecdot(rows, rows) + 1e-20)[:, None]
    return unit
