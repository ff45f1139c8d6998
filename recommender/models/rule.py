"""The likeability and affinity rule in sparse form. cypher/rule/ has the same rule as a traversal."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from loader.core.errors import NotReadyError
from loader.core.messages import Option
from loader.core.packed import Array, Ragged, starts_of
from loader.core.schema import ACTOR, AFFINE_KINDS, DIRECTOR, GENRE
from recommender.models.explaining import Cause, UserHistory
from recommender.models.extension import Extension
from recommender.models.graph import Graph
from recommender.models.numerics.blocks import Blocks
from recommender.models.numerics.sparse import sparse
from recommender.models.numerics.top import NEVER
from recommender.models.popular import Popular
from recommender.models.protocol import Scope, Scores
from recommender.models.ratings import Ratings
from recommender.models.training import Training

PAIRED = ((DIRECTOR, ACTOR), (DIRECTOR, GENRE), (ACTOR, GENRE))  # the kinds that have affinities
NAMED = {DIRECTOR: 2, ACTOR: 2, GENRE: 1}  # how many of each are given as reasons


class Affine(NamedTuple):
    """Each user's favourite entities, kind by kind and best first."""

    entities: Ragged
    likeability: Array


class PairTerms(NamedTuple):
    """The terms of one user's scores: `movie` gains `value` from the pair (`a`, `b`)."""

    movie: Array
    a: Array
    b: Array
    value: Array


@dataclass(frozen=True, eq=False)
class Likeability:
    """likeability(u, e) = u's liked movies linked to e ÷ all of u's liked movies."""

    graph: Graph
    like_from: float
    reach: Array  # how many likes reach each entity overall, which breaks ties
    order: Array  # the entities by kind, then reach, then id
    place: Array  # each entity's position in that order
    top: int = 30  # favourites kept of each kind. Format 1 has no such field.

    @classmethod
    def fit(cls, training: Training) -> Likeability:
        graph, likes = training.graph, training.once(Popular.fit).likes
        reach = np.bincount(graph.links.values, likes[graph.links.rows], len(graph)).astype(np.int64)
        return cls.of(graph, training.like_from, reach, int(training.setting("rule.favourites")))

    @classmethod
    def of(cls, graph: Graph, like_from: float, reach: Array, top: int) -> Likeability:
        order = np.lexsort((-reach, graph.kind_numbers(np.arange(len(graph)))))
        return cls(graph, like_from, reach, order.astype(np.int32), np.argsort(order).astype(np.int32), top)

    def __call__(self, histories: Ratings) -> Affine:
        parts = [self._favourites(batch.likes(self.like_from)) for _, batch in histories.batches(64)]
        parts = parts or [self._favourites(histories)]
        lengths, entities, likeability = (np.concatenate(column) for column in zip(*parts, strict=True))
        return Affine(Ragged(entities, starts_of(lengths)), likeability)

    def _favourites(self, likes: Ratings) -> tuple[Array, Array, Array]:
        """Each user's number of favourites, and those entities with their likeabilities.

        Several sort keys are packed into one integer, which sorts many times quicker.
        """
        width, most = max(len(self.graph), 1), likes.n_movies + 1
        at, owners = self.graph.links.spans(likes.movies.values)
        entities = self.graph.links.values[at]
        affine = entities < self.graph.span(AFFINE_KINDS[-1]).stop
        reached = likes.users[owners[affine]] * np.int64(width) + self.place[entities[affine]]
        # `shared` is how many of a user's likes lead to an entity.
        pairs, shared = np.unique(reached, return_counts=True)
        users, places = np.divmod(pairs, width)
        groups = users * len(AFFINE_KINDS) + self.graph.kind_numbers(places)
        # By user and kind, then the most shared, then by place.
        ranked = np.sort((groups * most + (most - 1 - shared)) * width + places)
        kept = np.arange(len(groups)) - starts_of(np.bincount(groups))[groups] < self.top
        rest, places = np.divmod(ranked[kept], width)
        users, shared = users[kept], most - 1 - rest % most
        lengths = np.bincount(users, minlength=len(likes))
        return lengths, self.order[places], shared / likes.movies.lengths[users]


def favourites_in(training: Training) -> Blocks[Affine]:
    return training.blocks.map(training.once(Likeability.fit))


@dataclass(frozen=True, eq=False)
class Rule:
    likeability: Likeability
    pairs: Ragged  # for each maker a, the entities b that share a movie and an admirer with a
    affinity: Array  # parallel to pairs.values
    shared: Ragged  # the movies related to both ends of each pair

    @classmethod
    def fit(cls, training: Training) -> Rule:
        """affinity(a, b) = the mean over all users of likeability(u, a) × likeability(u, b)."""
        graph, affine = training.graph, training.once(favourites_in)
        width = len(graph)
        keys, movies = _pairs_by_movie(graph, affine.sum(_admirers, width) > 0)
        keys, pair_of = np.unique(keys, return_inverse=True)
        spans = [(graph.span(first), graph.span(second)) for first, second in PAIRED]
        affinity = (
            affine.sum(_products, *np.divmod(keys, max(width, 1)), spans, width) / training.totals.users
        )
        return cls._of(training.once(Likeability.fit), keys, affinity, pair_of, movies)

    def extended(self, to: Extension) -> Rule:
        """The pairs keep their affinities, and lead to the new films that have both."""
        width, moved = len(to.graph), to.entities
        reach = np.bincount(moved[moved >= 0], self.likeability.reach[moved >= 0], width).astype(np.int64)
        a, b = moved[self.pairs.rows], moved[self.pairs.values]
        kept = (a >= 0) & (b >= 0)
        keys, affinity = (
            a[kept] * width + b[kept],
            self.affinity[kept],
        )  # still sorted, as ids keep their order
        found, movies = _pairs_by_movie(
            to.graph, np.bincount(np.append(a[kept], b[kept]), minlength=width) > 0
        )
        known = np.isin(found, keys)
        likeability = Likeability.of(to.graph, self.likeability.like_from, reach, self.likeability.top)
        return self._of(likeability, keys, affinity, keys.searchsorted(found[known]), movies[known])

    @classmethod
    def _of(
        cls, likeability: Likeability, keys: Array, affinity: Array, pair_of: Array, movies: Array
    ) -> Rule:
        """`affinity` is parallel to the pairs' `keys`, and `pair_of` to the `movies` that they share."""
        width, kept = len(likeability.graph), affinity > 0
        used = kept[pair_of]
        return cls(
            likeability,
            Ragged.group(*np.divmod(keys[kept], max(width, 1)), width),
            affinity[kept],
            Ragged.group((np.cumsum(kept) - 1)[pair_of[used]], movies[used], int(kept.sum())),
        )

    def require_makers(self) -> None:
        if not self.likeability.graph.has_makers:
            cure = "Load it again with a source that has them, such as ", Option("with", "hetrec"), "."
            raise NotReadyError("The rule needs cast or directors, and this data has none.", cure=cure)

    def score(
        self, histories: Ratings, scope: Scope, traverse: Callable[[Ratings], Array | None] | None = None
    ) -> Scores:
        """`traverse` stands in for the sparse form, whenever the store can run the rule itself."""
        self.require_makers()
        without_likes = histories.likes(self.likeability.like_from).movies.lengths == 0
        values = traverse(histories) if traverse else None
        return Scores(self._sums(histories) if values is None else values, blank=without_likes)

    def explain(self, scores: Scores, history: UserHistory, movies: Array) -> list[list[Cause]]:
        """The entities whose pairs give most of each score, and the liked films that lead to them."""
        affine = self.likeability(history.batch.take(np.array([history.user])))
        terms = self.terms(affine.entities.values, affine.likeability)
        causes = []
        for movie in movies.tolist():
            own = terms.movie == movie
            entities, ends = np.unique(np.concatenate([terms.a[own], terms.b[own]]), return_inverse=True)
            entities = entities[np.argsort(-np.bincount(ends, np.tile(terms.value[own], 2)), kind="stable")]
            best = [entities[history.graph.is_of(kind, entities)][:n] for kind, n in NAMED.items()]
            liked = filter(history.liked_through, np.concatenate(best).tolist())
            causes.append(list(map(history.cause_through, liked)))
        return causes

    def terms(self, entities: Array, likeability: Array) -> PairTerms:
        """sqrt(likeability(a) × likeability(b) × affinity(a, b)) for each affine pair and movie of both."""
        liked = np.zeros(len(self.pairs))
        liked[entities] = likeability
        pairs, owners = self.pairs.spans(entities)
        affine = liked[self.pairs.values[pairs]] > 0
        pairs, a = pairs[affine], entities[owners[affine]]
        b = self.pairs.values[pairs]
        values = np.sqrt(liked[a] * liked[b] * self.affinity[pairs])
        at, owners = self.shared.spans(pairs)
        return PairTerms(self.shared.values[at], a[owners], b[owners], values[owners])

    def _sums(self, histories: Ratings) -> Array:
        affine = self.likeability(histories)
        scores = np.empty((len(histories), histories.n_movies))
        for user in range(len(histories)):
            terms = self.terms(affine.entities[user], affine.likeability[affine.entities.span(user)])
            scores[user] = np.bincount(terms.movie, terms.value, histories.n_movies)
        scores[scores == 0] = NEVER
        return scores


def _admirers(affine: Affine, width: int) -> Array:
    return np.bincount(affine.entities.values, minlength=width)


def _products(affine: Affine, a: Array, b: Array, spans: list[tuple[slice, slice]], width: int) -> Array:
    """Σ likeability(u, a) × likeability(u, b) over these users. `spans` has the kinds of the pairs."""
    admirers, products = sparse(affine.entities, width, affine.likeability).tocsc(), np.zeros(len(a))
    for rows, columns in spans:
        own = np.flatnonzero((rows.start <= a) & (a < rows.stop) & (columns.start <= b) & (b < columns.stop))
        if len(own):
            sums = (admirers[:, rows].T @ admirers[:, columns]).tocsr().sorted_indices()
            products[own] = sums[a[own] - rows.start, b[own] - columns.start]
    return products


def _pairs_by_movie(graph: Graph, admired: Array) -> tuple[Array, Array]:
    """Each movie's pairs of admired entities of two kinds, as a × len(graph) + b, and that movie."""
    kept = admired[graph.links.values]
    movies, entities = graph.links.rows[kept], graph.links.values[kept]
    keys, owners = [], []
    for first, second in PAIRED:
        is_a, is_b = graph.is_of(first, entities), graph.is_of(second, entities)
        partners = Ragged.group(movies[is_b], entities[is_b], len(graph.links))
        at, link = partners.spans(movies[is_a])
        keys.append(entities[is_a][link] * np.int64(len(graph)) + partners.values[at])
        owners.append(movies[is_a][link])
    return np.concatenate(keys), np.concatenate(owners)
