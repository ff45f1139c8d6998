"""The movies as people know them. This is the boundary where ids and titles become positions, and back."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import repeat
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from loader.core.packed import Array, Ragged
from loader.core.schema import ACTOR, COUNTRY, DIRECTOR, FACT_COLUMNS, TAG
from loader.titles.matching import TitleIndex
from recommender.entities import EntityIndex
from recommender.models.graph import Graph
from recommender.models.ratings import Ratings

if TYPE_CHECKING:
    from loader.core.dataset import Dataset

SHOWN_TAGS = 10


class Film(NamedTuple):
    movie_id: str
    title: str
    year: int | None
    genres: tuple[str, ...]
    imdb_id: str | None

    @property
    def label(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title


@dataclass(frozen=True, slots=True)
class Facts:
    """What else is known of a film. `FACT_COLUMNS` explains the first six."""

    runtime: int | None = None
    language: str | None = None
    certificate: str | None = None
    plot: str | None = None
    votes: int | None = None
    average: float | None = None
    countries: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()  # the most used


@dataclass(frozen=True, eq=False)
class Catalogue:
    index: TitleIndex
    graph: Graph
    # For each movie, the one that stands for its film: itself, unless it is the *double* of a more rated one.
    original: Array

    @classmethod
    def from_dataset(cls, dataset: Dataset, audiences: Array | None = None) -> Catalogue:
        """`audiences` has each movie's number of users, if that is known already."""
        if audiences is None:
            audiences = np.sum(
                [Ratings.rows_of(batch).one_each().counts() for batch in dataset.batches()], axis=0
            )
        index = TitleIndex.build(dataset.movies, audiences)
        return cls(index, Graph.from_dataset(dataset), index.originals())

    @classmethod
    def from_films(cls, films: Dataset, audiences: Mapping[str, int]) -> Catalogue:
        return cls.from_dataset(
            films, np.array([audiences.get(id_, 0) for id_ in films.movies["movie_id"].tolist()])
        )

    def __len__(self) -> int:
        return len(self.original)

    def __contains__(self, movie_id: str) -> bool:
        return movie_id in self.index.positions

    def position(self, movie_id: str) -> int | None:
        return self.index.positions.get(movie_id)

    def positions(self, ids: Iterable[str]) -> Array:
        """-1 for an id that is not in the catalogue."""
        return np.fromiter(map(self.index.positions.get, ids, repeat(-1)), np.int64)

    def ratings_in(self, dataset: Dataset, *, by_arrival: bool = False) -> Ratings:
        """A data set's ratings and views, by this catalogue's positions. It may have other films by now."""
        ratings = Ratings.from_dataset(dataset, by_arrival=by_arrival)
        moved = self.positions(dataset.movies["movie_id"].tolist()).astype(np.int32)
        if np.array_equal(moved, np.arange(len(self))):
            return ratings
        ratings = ratings.where(moved[ratings.movies.values] >= 0)
        return replace(
            ratings, movies=Ragged(moved[ratings.movies.values], ratings.movies.starts), n_movies=len(self)
        )

    def locate(self, by_id: Mapping[str, float]) -> dict[int, float]:
        """The same values by position, for the ids that are in the catalogue."""
        positions = map(self.index.positions.get, by_id, repeat(-1))
        # Sorted, so that sums over a history have the same last digits whichever store it came from.
        located = dict(sorted(zip(positions, by_id.values(), strict=True), key=itemgetter(0)))
        located.pop(-1, None)
        return located

    @cached_property
    def film(self) -> Callable[[int], Film]:
        """What rows say of a movie. Lists name the same few again and again, so it is remembered."""

        @cache
        def film(movie: int) -> Film:
            index = self.index
            imdb_id = index.imdb_ids[movie]
            return Film(
                index.ids[movie],
                index.titles[movie],
                int(index.years[movie]) or None,
                self.graph.genres_of(movie),
                f"tt{imdb_id}" if imdb_id else None,
            )

        return film

    @cached_property
    def facts(self) -> Callable[[int], Facts]:
        @cache
        def facts(movie: int) -> Facts:
            graph = self.graph
            return Facts(
                **{fact: graph.facts.value(fact, movie) for fact in FACT_COLUMNS},
                countries=tuple(graph.names_of(COUNTRY, movie)),
                tags=tuple(graph.names_of(TAG, movie)[:SHOWN_TAGS]),
            )

        none = Facts()
        return facts if self.has_facts else lambda movie: none

    @cached_property
    def has_facts(self) -> bool:
        graph = self.graph
        return graph.span(TAG).start < len(graph) or any(
            graph.facts.known(fact).any() for fact in FACT_COLUMNS
        )

    @cached_property
    def entities(self) -> EntityIndex:
        return EntityIndex(self.graph, self.index.fame)

    def marks(self, movies: Array) -> Array:
        """A mask of the movies that stand for these."""
        return np.bincount(self.original[movies], minlength=len(self)) > 0

    @cached_property
    def credits_notes(self) -> list[str]:
        """Why a maker's film may be missing, if some films have no credits."""
        directed, cast = self.graph.has_any(DIRECTOR), self.graph.has_any(ACTOR)
        if (directed | cast).all():
            return []
        last = int(self.index.years[directed | cast].max(initial=0))
        later = f", and none after {last}" if 0 < last < self.index.last_year else ""
        known = f"{directed.sum():,} have a known director and {cast.sum():,} a known cast"
        return [f"Of {len(self):,} films, {known}{later}. The others cannot be found by a person."]
