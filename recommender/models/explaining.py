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
from recommender.models.numerics.jit import compilable
from recommender.models.numerics.top import descending
from recommender.models.numerics.vectors import marked, peak, pick, put, scatter
from recommender.models.ratings import Ratings, as_stars, is_like, is_view

NAMED = 2  # films in one cause, as in a `Pair`
LARGE = 0.3  # a term is worth naming from this share of the largest
VERBS = {DIRECTOR: "directed", ACTOR: "is in"}

Pair = tuple[int, int]  # the films that a cause names, with -1 for each that it lacks


class Cause(NamedTuple):
    """A reason in positions. `answers.reasons` puts {who}, {films} and the entity's {name} in the wording."""

    kind: str
    wording: str
    films: Sequence[int] = ()
    entity: int | None = None
    name: str | None = None  # of what the films share, if that is no one entity


@dataclass(frozen=True, eq=False)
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
        return set(self.movies[is_view(self.stars)].tolist()) if self.batch.has_views else set()

    def worded(self, cause: Cause) -> Cause:
        """Nobody is said to have liked a film that they only watched."""
        through = () if cause.entity is None else self.liked_through(cause.entity)
        if self.watched.isdisjoint([*cause.films, *through]):
            return cause
        kind, wording = (re.sub(r"\bliked", "watched", text) for text in (cause.kind, cause.wording))
        return cause._replace(kind=kind, wording=wording)

    def strongest(self, terms: Array) -> list[list[int]]:
        """For each row of `terms`, which has a column for each of `movies`, those with the largest terms."""
        return [named(strongest(own, self.movies)) for own in terms]

    def liked_through(self, entity: int) -> list[int]:
        if entity not in self._through:
            known = self._liked_stars, self.popularity, self.original
            self._through[entity] = best_liked(self.graph.films[entity], *known).tolist()
        return self._through[entity]

    def cause_through(self, entity: int) -> Cause:
        """By way of the liked films that are linked to the entity."""
        films = self.liked_through(entity)
        return self.cause_among(entity, len(films), films[:NAMED])

    def cause_among(self, entity: int, count: int, films: list[int]) -> Cause:
        """The same, given how many there are, and those to name."""
        kind = self.graph.kind_of(entity)
        if kind not in VERBS:
            wording = "{name}, like {films}"
        elif count <= NAMED:
            wording = f"{{name}} {VERBS[kind]} {{films}}, which {{who}} liked"
        else:
            wording = f"{{name}} {VERBS[kind]} {count} films {{who}} liked, such as {{films}}"
        return Cause(kind.name, wording, films, entity)

    @cached_property
    def _liked_stars(self) -> Array:
        return liked_stars(self.movies, self.stars, self.like_from, self.batch.n_movies)


def named(pair: Pair) -> list[int]:
    return list(pair) if pair[1] >= 0 else [pair[0]] if pair[0] >= 0 else []


@compilable
def strongest(terms: Array, films: Array) -> Pair:
    """The films with the largest positive terms."""
    first = peak(terms)
    if first < 0:
        return -1, -1
    others = terms.copy()
    others[first] = 0
    second = peak(others)
    is_large = second >= 0 and others[second] >= LARGE * terms[first]
    return int(films[first]), int(films[second]) if is_large else -1


@compilable
def liked_stars(movies: Array, stars: Array, like_from: float, n_movies: int) -> Array:
    """For every movie, its stars if it was liked, else 0."""
    liked = np.zeros(n_movies, np.float32)
    scatter(liked, movies, as_stars(stars) * is_like(stars, like_from))
    return liked


@compilable
def best_liked(films: Array, stars: Array, popularity: Array, original: Array) -> Array:
    """Those that have `liked_stars`, less doubles: the best rated first, then the best known."""
    films = pick(films, marked(pick(stars, films) > 0))
    films = pick(films, descending(pick(stars, films).astype(np.float64) * 2.0**40 + pick(popularity, films)))
    originals, is_first = pick(original, films), np.ones(len(films), np.bool_)
    for at in marked(originals != films):
        put(is_first, marked(originals == originals[at])[1:], False)
    return pick(films, marked(is_first))
