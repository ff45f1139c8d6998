"""The likeability and affinity rule in sparse form. cypher/rule/ has the same rule as a traversal."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from loader.errors import NotReadyError
from loader.packed import Array, Ragged, starts_of
from recommender.models.graph import ACTOR, DIRECTOR, GENRE, KINDS, Graph
from recommender.models.ranking import NEVER
from recommender.models.ratings import Ratings, sparse

TOP = 30  # favourites kept of each kind


class Affine(NamedTuple):
    """Each user's favourite entities, kind by kind and best first."""

    entities: Ragged
    likeability: Array


class Terms(NamedTuple):
    """The terms of one user's scores: `movie` gains `value` from the pair (`a`, `b`)."""

    movie: Array
    a: Array
    b: Array
    value: Array


@dataclass(frozen=True)
class Likeability:
    """likeability(u, e) = u's liked movies linked to e ÷ all of u's liked movies."""

    graph: Graph
    like_from: float
    reach: Array  # how many likes reach each entity overall, which breaks ties
    order: Array  # the entities by kind, then reach, then id
    place: Array  # each entity's position in that order

    @classmethod
    def fit(cls, ratings: Ratings, graph: Graph, like_from: float) -> Likeability:
        likes = ratings.likes(like_from).counts()
        reach = np.bincount(graph.links.values, likes[graph.links.rows], len(graph)).astype(np.int64)
        order = np.lexsort((-reach, graph.kinds(np.arange(len(graph)))))
        return cls(graph, like_from, reach, order.astype(np.int32), np.argsort(order).astype(np.int32))

    def __call__(self, histories: Ratings) -> Affine:
        parts = [self._favourites(batch.likes(self.like_from)) for _, batch in histories.batches(64)]
        lengths, entities, likeability = (np.concatenate(column) for column in zip(*parts, strict=True))
        return Affine(Ragged(entities, starts_of(lengths)), likeability)

    def _favourites(self, likes: Ratings) -> tuple[Array, Array, Array]:
        # Sorting integers that pack several keys is many times quicker than a sort by those keys.
        width, most = max(len(self.graph), 1), likes.n_movies + 1
        at, owners = self.graph.links.spans(likes.movies.values)
        reached = likes.users[owners] * np.int64(width) + self.place[self.graph.links.values[at]]
        pairs, shared = np.unique(reached, return_counts=True)
        users, places = np.divmod(pairs, width)
        groups = users * len(KINDS) + self.graph.kinds(places)
        ranked = np.sort((groups * most + (most - 1 - shared)) * width + places)
        kept = np.arange(len(groups)) - starts_of(np.bincount(groups))[groups] < TOP
        rest, places = np.divmod(ranked[kept], width)
        users, shared = users[kept], most - 1 - rest % most
        lengths = np.bincount(users, minlength=len(likes))
        return lengths, self.order[places], shared / likes.movies.lengths[users]


@dataclass(frozen=True)
class Rule:
    likeability: Likeability
    pairs: Ragged  # for each person a, the entities b that share a movie and an admirer with a
    affinity: Array  # parallel to pairs.values
    shared: Ragged  # the movies related to both ends of each pair

    @classmethod
    def fit(cls, likeability: Likeability, affine: Affine) -> Rule:
        """affinity(a, b) = the mean over all users of likeability(u, a) × likeability(u, b)."""
        graph = likeability.graph
        width = len(graph)
        admirers = sparse(affine.entities, width, affine.likeability).tocsc()
        keys, movies = _pairs_by_movie(graph, np.diff(admirers.indptr) > 0)
        keys, pair_of = np.unique(keys, return_inverse=True)
        a, b = np.divmod(keys, max(width, 1))
        affinity = np.zeros(len(keys))
        for first, second in ((DIRECTOR, ACTOR), (DIRECTOR, GENRE), (ACTOR, GENRE)):
            rows, columns = graph.of_kind(first), graph.of_kind(second)
            block = np.flatnonzero((graph.kinds(a) == first) & (graph.kinds(b) == second))
            if len(block):
                sums = (admirers[:, rows].T @ admirers[:, columns]).tocsr().sorted_indices()
                affinity[block] = sums[a[block] - rows.start, b[block] - columns.start]
        kept = affinity > 0
        used = kept[pair_of]
        return cls(
            likeability,
            Ragged.group(a[kept], b[kept], width),
            affinity[kept] / len(affine.entities),
            Ragged.group((np.cumsum(kept) - 1)[pair_of[used]], movies[used], int(kept.sum())),
        )

    def require_people(self) -> None:
        if not self.likeability.graph.has_people:
            raise NotReadyError(
                "The rule needs cast or directors, and this data has none. "
                "Load it again with a source that has them, such as `--with hetrec`."
            )

    def terms(self, entities: Array, likeability: Array) -> Terms:
        """sqrt(likeability(a) × likeability(b) × affinity(a, b)) for each affine pair and movie of both."""
        liked = np.zeros(len(self.pairs))
        liked[entities] = likeability
        pairs, owners = self.pairs.spans(entities)
        affine = liked[self.pairs.values[pairs]] > 0
        pairs, a = pairs[affine], entities[owners[affine]]
        b = self.pairs.values[pairs]
        values = np.sqrt(liked[a] * liked[b] * self.affinity[pairs])
        at, owners = self.shared.spans(pairs)
        return Terms(self.shared.values[at], a[owners], b[owners], values[owners])

    def scores(self, histories: Ratings) -> Array:
        self.require_people()
        affine = self.likeability(histories)
        scores = np.empty((len(histories), histories.n_movies))
        for user in range(len(histories)):
            terms = self.terms(affine.entities[user], affine.likeability[affine.entities.span(user)])
            scores[user] = np.bincount(terms.movie, terms.value, histories.n_movies)
        scores[scores == 0] = NEVER
        return scores


def _pairs_by_movie(graph: Graph, admired: Array) -> tuple[Array, Array]:
    """Each movie's pairs of admired entities of two kinds, as a × len(graph) + b, and that movie."""
    kept = admired[graph.links.values]
    movies, entities = graph.links.rows[kept], graph.links.values[kept]
    kinds = graph.kinds(entities)
    keys, owners = [], []
    for kind in (DIRECTOR, ACTOR):
        later = Ragged.group(movies[kinds > kind], entities[kinds > kind], len(graph.links))
        at, link = later.spans(movies[kinds == kind])
        keys.append(entities[kinds == kind][link] * np.int64(len(graph)) + later.values[at])
        owners.append(movies[kinds == kind][link])
    return np.concatenate(keys), np.concatenate(owners)
