"""What the graph is measured against."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from loader.packed import Array
from recommender.models.ratings import Ratings, sparse
from recommender.models.training import Training

if TYPE_CHECKING:
    from recommender.models.ratings import Sparse

POINTS = np.array([4, 3, 5], np.float32)  # for a shared director, actor and genre


@dataclass(frozen=True)
class SharedLinks:
    """The rule of Neo4j's recommendations example: points for each link shared with each liked film."""

    links: Sparse
    points: Sparse
    like_from: float

    @classmethod
    def fit(cls, training: Training) -> SharedLinks:
        graph = training.graph
        points = sparse(graph.links, len(graph), POINTS[graph.kinds(graph.links.values)])
        return cls(sparse(graph.links, len(graph)), points, training.like_from)

    def scores(self, histories: Ratings) -> Array:
        scores: Array = (histories.likes(self.like_from).matrix() @ self.links @ self.points.T).toarray()
        return scores
