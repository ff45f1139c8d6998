"""A clear taste beats fame: three westerns, or three films from India, ask for a fourth."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from loader.core.packed import Array, Ragged, Strings
from loader.core.schema import COUNTRY, GENRE, Kind
from recommender.models.blend.embedding import Embedding
from recommender.models.blend.opinions import ramp
from recommender.models.graph import Graph
from recommender.models.numerics.jit import compilable
from recommender.models.numerics.vectors import (
    binned,
    cosines,
    marked,
    nth_largest,
    pick,
    row,
    scatter,
    spans,
    total,
    weighted_sum,
)


class _Kind(NamedTuple):
    name: str
    wording: str
    weight: float
    power: float  # of the history's share. Half of it in one genre is usual, but not half from one country.


KINDS = (
    _Kind("genre", "{}", 1.2, 5),
    _Kind("country", "from {}", 1.8, 2),
    _Kind("language", "in {}", 1.2, 2),
    _Kind("decade", "from the {}", 0.4, 5),
)
DECADE = 3  # its position among those
_WEIGHTS, _POWERS = np.array([kind[2:] for kind in KINDS]).T.copy()
UNKNOWN = 0.3  # a film whose country, say, is not known counts this far as being from another
BEST_KNOWN = 300  # films of a category, which are all that it adds to
INDEPENDENT = 10  # however long a history is, it is the evidence of no more films than this
EVIDENCE = (1.5, 3.5)  # in nats: up to which a share may be chance, and from which it counts in full


class _Categories(NamedTuple):
    names: list[str]
    movies: Array
    codes: Array  # parallel to `movies`: positions in `names`


@dataclass(frozen=True, eq=False)
class Focus:
    """A *category* is a genre, a country, a main language or a decade."""

    names: Strings
    kinds: Array  # positions in KINDS
    usual: Array  # each category's share of the viewers, among the films for which its kind is known
    of_movie: Ragged
    known: Array  # movies × KINDS: how far each counts toward a share
    films: Ragged  # each category's best known

    @classmethod
    def fit(cls, graph: Graph, embedding: Embedding, by_fame: Array) -> Self:
        parts = _linked(graph, GENRE), _linked(graph, COUNTRY), _languages(graph), _decades(graph)
        sizes, viewers = [len(part.names) for part in parts], embedding.viewers + 1e-3
        usual = [
            np.bincount(codes, viewers[movies], len(names)) / viewers[np.unique(movies)].sum(initial=1e-3)
            for names, movies, codes in parts
        ]
        categories = np.concatenate([part.codes + sum(sizes[:at]) for at, part in enumerate(parts)])
        of_movie = Ragged.group(np.concatenate([part.movies for part in parts]), categories, len(graph.links))
        known = np.full((len(graph.links), len(KINDS)), UNKNOWN, np.float32)
        for kind, part in enumerate(parts):
            known[part.movies, kind] = 1
        at, owners = of_movie.spans(by_fame)
        return cls(
            Strings.of(name for part in parts for name in part.names),
            np.arange(len(KINDS)).repeat(sizes),
            np.concatenate(usual).clip(0.002, 0.998),
            of_movie,
            known,
            Ragged.group(of_movie.values[at], by_fame[owners], sum(sizes)).first(BEST_KNOWN),
        )

    @compilable
    def interests(self, seen: Array, opinions: Array) -> Array:
        """For each category, how clearly a user keeps to it: with far more films than chance explains."""
        opinions, (at, entries) = np.minimum(opinions, np.float32(1)), spans(self.of_movie, seen)
        counts = binned(pick(self.of_movie.values, at), pick(opinions, entries), len(self.usual))
        totals = pick(weighted_sum(self.known, seen, np.maximum(opinions, np.float32(0))), self.kinds)
        shares, strengths = counts / (totals * 1.0001 + 1e-4), np.zeros(len(counts))
        for category in marked(shares > np.maximum(self.usual, 0.25)):
            share, usual, films = shares[category], self.usual[category], totals[category]
            surprise = share * np.log(share / usual) + (1 - share) * np.log((1 - share) / (1 - usual))
            clarity = ramp(surprise * films * INDEPENDENT / (films + INDEPENDENT), *EVIDENCE)
            strength = clarity * share ** _POWERS[self.kinds[category]] * _WEIGHTS[self.kinds[category]]
            strengths[category] = strength if strength > 0.05 else 0
        return strengths

    @compilable
    def terms(self, interests: Array, taste: Array, embedding: Embedding) -> Array:
        """For every movie. The better known a film of a category is, and the nearer, the more it gains.

        The first ten gain the interest's strength on average, however obscure the category.
        """
        terms = np.zeros(len(self.known), np.float32)
        for category in marked(interests > 0):
            movies = row(self.films, category)
            if not len(movies):  # it has only doubles
                continue
            nearness = np.maximum(cosines(embedding.vectors, movies, taste), np.float32(0.1))
            values = nearness * np.sqrt(pick(embedding.audience, movies))
            tenth, n = nth_largest(values, 10), min(len(values), 10)
            mean = tenth + total(np.maximum(values - np.float32(tenth), np.float32(0))) / n
            scatter(terms, movies, pick(terms, movies) + values * np.float32(interests[category] / mean))
        return terms

    @compilable
    def strongest(self, interests: Array, movie: int) -> int:
        """The clearest of the categories that add to a movie's score, or -1."""
        found = -1
        for category in marked(interests > 0):
            is_clearer = found < 0 or interests[category] > interests[found]
            if is_clearer and len(marked(row(self.films, category) == movie)):
                found = int(category)
        return found

    def wording(self, category: int) -> str:
        return KINDS[self.kinds[category]].wording.format(self.names[category])


def _linked(graph: Graph, kind: Kind) -> _Categories:
    span, links = graph.span(kind), graph.links
    own = graph.is_of(kind, links.values) & ~np.isin(links.values, graph.formats)
    names = [graph.names[entity] for entity in range(span.start, span.stop)]
    return _Categories(names, links.rows[own], links.values[own] - span.start)


def _languages(graph: Graph) -> _Categories:
    languages = graph.facts.language.main()
    movies = np.flatnonzero(graph.facts.known("language"))
    return _Categories(list(languages.names), movies, languages.codes[movies])


def _decades(graph: Graph) -> _Categories:
    movies = np.flatnonzero(graph.years)
    decades, codes = np.unique(graph.years[movies] // 10, return_inverse=True)
    return _Categories([f"{decade}0s" for decade in decades], movies, codes)
