"""A clear taste beats fame: three westerns, or three films from India, ask for a fourth."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from loader.core.packed import Array, Ragged, Strings
from loader.core.schema import COUNTRY, GENRE, Kind
from recommender.models.blend.embedding import Embedding, unit_rows
from recommender.models.graph import Graph
from recommender.models.protocol import Terms
from recommender.models.ratings import Ratings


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
_WEIGHTS, _POWERS = np.array([kind[2:] for kind in KINDS]).T
UNKNOWN = 0.3  # a film whose country, say, is not known counts this far as being from another
BEST_KNOWN = 300  # films of a category, which are all that it adds to
INDEPENDENT = 10  # however long a history is, it is the evidence of no more films than this
EVIDENCE = (1.5, 3.5)  # in nats: up to which a share may be chance, and from which it counts in full


class Interests(NamedTuple):
    """How clearly each of some users keeps to each of some categories."""

    users: Array
    categories: Array
    strengths: Array


class _Categories(NamedTuple):
    names: list[str]
    movies: Array
    codes: Array  # parallel to `movies`: positions in `names`


@dataclass(frozen=True)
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

    def interests(self, histories: Ratings, opinions: Array) -> Interests:
        """A category is clear if far more of a user's films are in it than chance would explain."""
        opinions = np.minimum(opinions, 1)
        at, entries = self.of_movie.spans(histories.movies.values)
        counts = Terms(histories.users[entries], self.of_movie.values[at], opinions[entries])
        totals = histories.sums(np.maximum(opinions, 0), self.known)[:, self.kinds]
        shares = counts.summed(len(histories), len(self.usual)) / (totals * 1.0001 + 1e-4)
        users, categories = np.nonzero(shares > np.maximum(self.usual, 0.25))
        share, usual, films = shares[users, categories], self.usual[categories], totals[users, categories]
        surprise = share * np.log(share / usual) + (1 - share) * np.log((1 - share) / (1 - usual))
        clarity = np.interp(surprise * films * INDEPENDENT / (films + INDEPENDENT), EVIDENCE, (0, 1))
        strengths = clarity * share ** _POWERS[self.kinds[categories]] * _WEIGHTS[self.kinds[categories]]
        clear = strengths > 0.05
        return Interests(users[clear], categories[clear], strengths[clear])

    def terms(self, interests: Interests, tastes: Array, embedding: Embedding) -> Terms:
        """The better known a film of the category is, and the nearer to the taste, the more it gains.

        The first ten gain the interest's strength on average, however obscure the category.
        """
        parts = [Terms(interests.users[:0], self.films.values[:0], interests.strengths[:0])]
        for user, category, strength in zip(*(column.tolist() for column in interests), strict=True):
            movies = self.films[category]
            cosines = unit_rows(embedding.vectors.take(movies, axis=0)) @ unit_rows(tastes[user, None])[0]
            values = np.maximum(cosines, 0.1) * np.sqrt(embedding.audience[movies])
            values *= strength / np.sort(values)[-10:].mean()
            parts.append(Terms(np.full(len(movies), user), movies, values))
        return Terms(*map(np.concatenate, zip(*parts, strict=True)))

    def strongest(self, interests: Interests, user: int, movie: int | None = None) -> int | None:
        """Of a user's clear categories; with a `movie`, of those that add to its score."""
        own = np.flatnonzero(interests.users == user)
        ranked = interests.categories[own[np.argsort(-interests.strengths[own])]].tolist()
        return next((category for category in ranked if movie is None or movie in self.films[category]), None)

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
