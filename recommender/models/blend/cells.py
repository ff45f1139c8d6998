"""Finds the movies near a taste in the embedding, without looking at them all."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np

from loader.core.packed import Array, Ragged
from recommender.models.blend.embedding import unit_rows

SIZE = 100  # movies in the average cell
LARGEST = 300  # of a larger cell, only the first are looked at
PROBED = 8  # cells for each taste


@dataclass(frozen=True)
class Cells:
    """k-means clusters of the directions of the movies' vectors."""

    centres: Array
    movies: Ragged

    @classmethod
    def fit(cls, vectors: Array, movies: Array, rng: np.random.Generator) -> Self:
        """Cluster these movies, which keep their order within a cell."""
        from scipy.cluster.vq import kmeans2

        count = len(movies) // SIZE
        if count <= PROBED:
            return cls.around(vectors[:1], vectors, movies)
        sample = unit_rows(vectors[movies[rng.choice(len(movies), 20 * count, replace=False)]])
        with warnings.catch_warnings(action="ignore"):  # an empty cell does no harm
            centres = unit_rows(kmeans2(sample, sample[:count], minit="matrix")[0])
        return cls.around(centres, vectors, movies)

    @classmethod
    def around(cls, centres: Array, vectors: Array, movies: Array) -> Self:
        count = len(centres)
        cells = Ragged.group(_nearest(unit_rows(vectors[movies]), centres), movies, count)
        return cls(centres, cells if count == 1 else cells.first(LARGEST))

    def nearest(self, vectors: Array) -> Array:
        """The cell that each vector falls in."""
        return _nearest(vectors, self.centres)

    def near(self, tastes: Array) -> tuple[Array, Array]:
        """The movies in the cells nearest to each row of `tastes`, as parallel arrays of row and movie."""
        probed = min(PROBED, len(self.centres))
        nearest = np.argpartition(-(tastes @ self.centres.T), probed - 1, axis=1)[:, :probed]
        at, owners = self.movies.spans(nearest.ravel())
        return owners // probed, self.movies.values[at]


def _nearest(vectors: Array, centres: Array) -> Array:
    parts = np.array_split(vectors, 1 + len(vectors) // 1000)  # so that their products stay small
    return np.concatenate([(part @ centres.T).argmax(axis=1) for part in parts])
