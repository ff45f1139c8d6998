"""How a trained model takes in the films that were added after it was fitted."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from loader.core.packed import Array, Ragged
from loader.core.schema import KINDS
from recommender.models.description import Description
from recommender.models.graph import Graph
from recommender.models.placing import predicted


class Extensible(Protocol):
    def extended(self, to: Extension) -> Self: ...


E = TypeVar("E", bound=Extensible)


@dataclass(frozen=True, eq=False)
class Extension:
    """A newer catalogue. Movies and entities are numbered by id, so old ones move; -1 stands for none."""

    old_graph: Graph
    graph: Graph
    movies: Array  # each old movie's new position
    original: Array  # see `Catalogue.original`
    counts: Array  # each movie's ratings and views in training
    _extended: dict[int, Any] = field(default_factory=dict, init=False, repr=False)

    def once(self, model: E) -> E:
        """`model.extended(self)`, kept so that the models which share a part go on sharing it."""
        if id(model) not in self._extended:
            self._extended[id(model)] = model.extended(self)
        extended: E = self._extended[id(model)]
        return extended

    @cached_property
    def description(self) -> Description:
        return Description(self.graph)

    @cached_property
    def entities(self) -> Array:
        """Each old entity's new position."""
        old, new = (
            [(kind, id_) for kind in KINDS for id_ in graph.ids_of(kind)]
            for graph in (self.old_graph, self.graph)
        )
        return positions_in(new, old)

    def by_movie(self, old: Array) -> Array:
        """An array with a row for each movie, in the new order. A new movie's row is 0."""
        new = np.zeros((len(self.original), *old.shape[1:]), old.dtype)
        new[self.movies[self.movies >= 0]] = old[self.movies >= 0]
        return new

    def edges(self, old: Ragged) -> tuple[Ragged, Array]:
        """Lists of movies by movie, in the new order, and where in `old.values` each value was."""
        rows, values = self.movies[old.rows], self.movies[old.values]
        kept = np.flatnonzero((rows >= 0) & (values >= 0))
        places = Ragged.group(rows[kept], kept, len(self.original))
        return Ragged(values[places.values].astype(np.int32), places.starts), places.values

    def predicted(self, old: Array) -> Array:
        """As `by_movie`, but a movie that nobody had rated has the row that its description predicts."""
        known, unrated = self.by_movie(old), self.counts == 0
        known[unrated] = predicted(self.description, known, self.counts)[unrated]
        return known


def positions_in(new: Iterable[object], old: Iterable[object]) -> Array:
    """
    >>> positions_in("abc", "cx")
    array([ 2, -1])
    """
    places = {key: at for at, key in enumerate(new)}
    return np.array([places.get(key, -1) for key in old], np.int64)
