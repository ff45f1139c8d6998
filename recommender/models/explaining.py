"""What models explain a score with. Every cause is a term of the score."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from loader.core.packed import Array
from loader.core.schema import ACTOR, DIRECTOR
from recommender.models.graph import Graph
from recommender.models.ratings import Ratings, as_stars, is_like, is_view

NAMED = 2  # films in one cause
LARGE = 0.3  # a term is worth naming from this share of the largest
VERBS = {DIRECTOR: "directed", ACTOR: "is in"}


class Cause(NamedTuple):
    """A reason in positions. `answers.reasons` puts {who}, {films} and the entity's {name} in the wording."""

    kind: str
    wording: str
    films: Sequence[int] = ()
    entity: int | None = None
    name: str | None = None  # of what the films share, if that is no one entity


@dataclass(frozen=True)
class UserHistory:
    """One user of a batch of histories."""

    batch: Ratings
    user: int
    like_from: float
    graph: Graph
    popularity: Array
    original: Array
    _through: dict[int, list[int]] = field(default_factory=dict)

    @cached_property
    def span(self) -> slice:
        """Where the user's ratings are in the batch."""
        return self.batch.movies.span(self.user)

    @cached_property
    def movies(self) -> Array:
        return self.batch.movies.values[self.span]

    @cached_property
    def stars(self) -> Array:
        return self.batch.stars[self.span]

    @cached_property
    def liked(self) -> Array:
        """Marks the liked ones of `movies`."""
        return is_like(self.stars, self.like_from)

    @cached_property
    def watched(self) -> set[int]:
        """The films that count as liked only because they were watched."""
        return set(self.movies[is_view(self.stars)].tolist())

    def worded(self, cause: Cause) -> Cause:
        """Nobody is said to have liked a film that they only watched."""
        if not self.watched:
            return cause
        through = () if cause.entity is None else self.liked_through(cause.entity)
        if self.watched.isdisjoint([*cause.films, *through]):
            return cause
        kind, wording = (re.sub(r"\bliked", "watched", text) for text in (cause.kind, cause.wording))
        return cause._replace(kind=kind, wording=wording)

    def strongest(self, terms: Array) -> list[list[int]]:
        """For each row of `terms`, which has a column for each of `movies`, those with the largest terms."""
        if not terms.shape[1]:
            return [[] for _ in terms]
        rows, columns = np.arange(len(terms)), []
        remaining = terms * (terms >= LARGE * terms.max(axis=1, keepdims=True))
        for _ in range(NAMED):
            best = remaining.argmax(axis=1)
            columns.append(np.where(remaining[rows, best] > 0, self.movies[best], -1).tolist())
            remaining[rows, best] = 0
        return [[film for film in films if film >= 0] for films in zip(*columns, strict=True)]

    def liked_through(self, entity: int) -> list[int]:
        """The liked films that are linked to an entity: the best rated first, then the best known."""
        if entity not in self._through:
            films = self.graph.films[entity]
            films = films[self._liked_stars[films] > 0]
            films = films[np.lexsort((-self.popularity[films], -self._liked_stars[films]))]
            one_each = dict(zip(self.original[films].tolist(), films.tolist(), strict=True))
            self._through[entity] = list(one_each.values())
        return self._through[entity]

    def cause_through(self, entity: int, films: list[int] | None = None) -> Cause:
        """By way of these liked films, or else all that are linked to the entity."""
        kind, films = self.graph.kind_of(entity), films or self.liked_through(entity)
        if kind not in VERBS:
            wording = "{name}, like {films}"
        elif len(films) <= NAMED:
            wording = f"{{name}} {VERBS[kind]} {{films}}, which {{who}} liked"
        else:
            wording = f"{{name}} {VERBS[kind]} {len(films)} films {{who}} liked, such as {{films}}"
        return Cause(kind.name, wording, films[:NAMED], entity)

    @cached_property
    def _liked_stars(self) -> Array:
        """For every movie, its stars if it was liked, else 0."""
        stars = np.zeros(self.batch.n_movies, np.float32)
        stars[self.movies] = as_stars(self.stars) * self.liked
        return stars
