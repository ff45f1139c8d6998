"""The movies as people know them. This is the boundary where ids and titles become positions, and back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from loader.matching import TitleIndex
from loader.packed import Array
from recommender.models.graph import Graph

if TYPE_CHECKING:
    from loader.dataset import Dataset


@dataclass(frozen=True)
class Catalog:
    index: TitleIndex
    graph: Graph
    original: Array  # where a source lists one film under several ids, the most rated of them; else itself

    @classmethod
    def from_dataset(cls, dataset: Dataset) -> Catalog:
        movies = dataset.movies
        counts = np.bincount(dataset.ratings["movie_id"].cat.codes, minlength=len(movies))
        film = movies["imdb_id"].fillna(movies["title"] + " " + movies["year"].astype("string"))
        films, _ = film.fillna("id:" + movies["movie_id"]).factorize()
        most_rated_first = np.argsort(-counts, kind="stable")
        originals = most_rated_first[np.unique(films[most_rated_first], return_index=True)[1]]
        return cls(TitleIndex.build(movies, counts), Graph.from_dataset(dataset), originals[films])

    def __len__(self) -> int:
        return len(self.original)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return dict(zip(self.index.ids, range(len(self)), strict=True))

    def locate(self, by_id: Mapping[str, float]) -> dict[int, float]:
        """The same values by position, for the ids that are in the catalogue."""
        positions = self._positions
        return {positions[movie_id]: value for movie_id, value in by_id.items() if movie_id in positions}

    def describe(self, movie: int) -> tuple[str, str, int | None]:
        """The columns that every row about a movie has: its id, title and year."""
        return self.index.ids[movie], self.index.titles[movie], int(self.index.years[movie]) or None
