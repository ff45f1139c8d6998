"""Finds the movies near a taste in the embedding, without looking at them all."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np

from loader.core.packed import Array, Ragged
from recommender.models.blend.embedding import unit_rows
from recommender.models.numerics.jit import compilable
from recommender.models.numerics.vectors import dots, marked, nth_largest, pick, spans

SIZE = 100  # movies in the average cell
LARGEST = 300  # of a larger cell, only the first are looked at
PROBED = 8  # cells for each taste


@dataclass(frozen=True, eq=False)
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

    @compilable
    def near(self, taste: Array) -> Array:
        """The movies in the cells that are nearest to it."""
        closeness = dots(self.centres, np.arange(len(self.centres)).astype(np.int32), taste)
        nearest = marked(closeness >= np.float32(nth_largest(closeness, PROBED)))[:PROBED]
        return pick(self.movies.values, spans(self.movies, nearest)[0])


def _nearest(vectors: Array, centres: Array) -> Array:
    parts = np.array_split(vectors, 1 + len(vectors) // 1000)  # so that their products stay small
    return np.concatenate([(part @ centres.T).argmax(axis=1) for part in parts])
