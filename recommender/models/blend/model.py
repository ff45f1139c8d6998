"""The default recommender: how likely a user is to watch a film, times how likely they are to like it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from loader.core.packed import Array, Ragged
from recommender.models.blend.cells import Cells
from recommender.models.blend.choosing import Choosing
from recommender.models.blend.content import content_vectors
from recommender.models.blend.embedding import Embedding
from recommender.models.blend.focus import Focus
from recommender.models.blend.formula import SCANNED, Formula
from recommender.models.blend.likeness import Likeness
from recommender.models.blend.makers import Makers
from recommender.models.blend.mix import Mix
from recommender.models.blend.opinions import INTEREST, strength
from recommender.models.blend.reasons import Reasons
from recommender.models.blend.recency import Trends, emphasis
from recommender.models.description import Description
from recommender.models.explaining import Cause, UserHistory
from recommender.models.extension import Extension
from recommender.models.graph import Graph
from recommender.models.numerics.jit import expect
from recommender.models.numerics.top import NEVER, top
from recommender.models.popular import Popular
from recommender.models.protocol import CANDIDATES, Scope, Scores
from recommender.models.ratings import Ratings
from recommender.models.training import Training
from recommender.models.traits.liking import ANY_LIKING, Liking
from recommender.models.traits.model import Traits
from recommender.models.walk.model import Walk

EXPONENTS = [step / 40 for step in range(6, 15)]  # the discounts on fame that are tried
BLOCKBUSTERS = 0.3  # the share of a niche taste's list that may be among the most liked
BATCH = 64  # movies whose similar ones are found at once


NO_FILTER, NO_MOVIES = np.zeros(0, bool), np.zeros(0, np.int32)


class Parts(NamedTuple):
    """What a batch's scores were made from, beside the histories."""

    emphasis: Array
    liking: Liking

    @classmethod
    def plain(cls, histories: Ratings) -> Parts:
        return cls(emphasis(histories, 0), ANY_LIKING)


@dataclass(frozen=True, eq=False)
class Blend:
    walk: Walk
    embedding: Embedding
    discount: float  # on fame, so that a niche taste does not get blockbusters
    reach: Array  # each movie's audience, with that discount
    by_fame: Array  # the movies that are no doubles, the largest audience first
    cells: Cells  # of those that come after the first SCANNED
    content: Array  # see `content_vectors`
    makers: Makers
    focus: Focus
    likeness: Likeness
    traits: Traits | None  # without ratings, there is no like probability
    popular: Popular
    mix: Mix
    trends: Trends | None  # where there are times

    @classmethod
    def fit(cls, training: Training) -> Blend:
        from recommender.models.numerics.products import single_threaded_blas

        graph, totals, rng = training.graph, training.totals, np.random.default_rng(training.seed)
        traits, walk = training.once(Traits.fit) if totals.has_stars else None, training.once(Walk.fit)
        with single_threaded_blas():
            embedding = Embedding.fit(partial(_interest, training.like_from, totals.lengths), training, rng)
            description = training.once(Description.of)
            content = content_vectors(description, embedding)
        by_fame = _by_fame(embedding, training.original)
        mix = Mix.of(training)
        blend = cls(
            walk,
            embedding,
            0.0,
            embedding.audience,
            by_fame,
            Cells.fit(embedding.vectors, by_fame[SCANNED:], rng),
            content,
            Makers.fit(graph, embedding.audience),
            Focus.fit(graph, embedding, by_fame),
            Likeness.of(description, embedding, traits),
            traits,
            training.once(Popular.fit),
            mix,
            Trends.fit(training) if mix.rise or mix.vogue else None,
        )
        return _discounted(blend, graph, rng)

    def extended(self, to: Extension) -> Blend:
        embedding, traits = self.embedding.extended(to), self.traits and to.once(self.traits)
        by_fame = _by_fame(embedding, to.original)
        return replace(
            self,
            walk=to.once(self.walk),
            embedding=embedding,
            reach=embedding.audience ** (1 - self.discount),
            by_fame=by_fame,
            cells=Cells.around(self.cells.centres, embedding.vectors, by_fame[SCANNED:]),
            content=content_vectors(to.description, embedding),
            makers=Makers.fit(to.graph, embedding.audience),
            focus=Focus.fit(to.graph, embedding, by_fame),
            likeness=Likeness.of(to.description, embedding, traits),
            traits=traits,
            popular=to.once(self.popular),
            trends=self.trends and self.trends.extended(to),
        )

    def score(self, histories: Ratings, scope: Scope) -> Scores:
        posteriors = self.traits.place(histories) if self.traits else None
        liking = self.traits.liking(posteriors) if self.traits and posteriors else ANY_LIKING
        parts = Parts(emphasis(histories, self.mix.diary), liking)
        movies, values = _scores(self.formula, histories, parts, scope)
        return Scores(values, movies, parts, posteriors=posteriors)

    def explain(self, scores: Scores, history: UserHistory, movies: Array) -> list[list[Cause]]:
        return self._reasons.causes(history, scores.parts.emphasis, movies)

    @cached_property
    def formula(self) -> Formula:
        return (
            replace(self._timeless, trend=self.trends.lean(self.mix, self.embedding))
            if self.trends
            else self._timeless
        )

    @cached_property
    def _timeless(self) -> Formula:
        standing = self.popular.standing / max(self.popular.standing.max(), 1)
        own = self.walk, self.embedding, self.reach, self.by_fame, self.cells, self.content, self.makers
        return Formula(*own, self.focus, self.likeness, self.mix, standing, np.zeros_like(standing))

    @cached_property
    def _reasons(self) -> Reasons:
        tastes = self.traits.factors if self.traits else self.embedding.vectors
        growing = self.trends.growing if self.trends and self.mix.rise else None
        return Reasons(
            Choosing(self.formula, tastes, tastes.shape[1] - bool(self.traits)), self.popular, growing
        )

    def most_similar(
        self, movies: Array, n: int, original: Array, allowed: Array | None = None
    ) -> tuple[Array, ...]:
        """The top `n` for a fan of each movie alone, as parallel arrays of movie, other and score."""
        expect(len(movies))
        # Neighbours reach the same films, so a batch of them has few columns.
        movies, parts = movies[np.argsort(self.cells.nearest(self.embedding.vectors[movies]))], []
        for first in range(0, len(movies), BATCH):
            some = movies[first : first + BATCH]
            stars = np.full(len(some), max(self.walk.like_from, 4), np.float32)
            fans = Ratings(Ragged(some.astype(np.int32), np.arange(len(some) + 1)), stars, len(original))
            scope = Scope(min(max(CANDIDATES, 4 * n), len(original)), allowed)
            others, values = _scores(self._timeless, fans, Parts.plain(fans), scope)
            values *= self.obscurity(0.3, others)
            values[(values <= 0) | (others != original[others]) | (others == original[some, None])] = NEVER
            best = top(values, n)
            parts.append((some[best.rows], others[best.values], values[best.rows, best.values]))
        return tuple(map(np.concatenate, zip(*parts, strict=True)))

    def obscurity(self, exponent: float, movies: Array) -> Array:
        """A multiplier that is 1 for the best-known movie, and more for the others."""
        audience = self.embedding.audience
        multiplier: Array = (audience[self.by_fame[0]] / audience[movies]) ** exponent
        return multiplier


def _scores(formula: Formula, histories: Ratings, parts: Parts, scope: Scope) -> tuple[Array, Array]:
    score = partial(
        formula.scores, histories, *parts, scope.size, NO_FILTER if scope.allowed is None else scope.allowed
    )
    movies, values = score(NO_MOVIES)
    return score(movies) if scope.jointly and len(movies) else (movies, values)


def _interest(like_from: float, length_sums: Array, block: Ratings) -> Array:
    interest: Array = strength(block.stars, like_from, INTEREST) * block.evening_out(length_sums)
    return interest


def _by_fame(embedding: Embedding, original: Array) -> Array:
    movies = np.argsort(-embedding.audience, kind="stable").astype(np.int32)
    originals: Array = movies[original[movies] == movies]
    return originals


def _discounted(blend: Blend, graph: Graph, rng: np.random.Generator) -> Blend:
    """Discount fame just enough that a niche taste leads to more of itself, and not back to the canon.

    How much that takes depends on the data: the fewer the ratings, the more.
    """
    likes = blend.popular.likes
    ranked = np.argsort(-likes, kind="stable")[: max(np.count_nonzero(likes), 1)]
    canon, niche = np.split(ranked, [min(100, len(ranked) // 10)])
    niche = niche[: max(10, 15 * len(canon))]
    genres = [np.intersect1d(graph.films[genre], niche) for genre in graph.genres]
    genres = [films for films in genres if len(films) >= 10] or [niche]
    tastes = [dict.fromkeys(rng.choice(genres[probe % len(genres)], 3), 5.0) for probe in range(150)]
    probes = Ratings.of(tastes, len(likes))
    for exponent in EXPONENTS:
        blend = replace(blend, discount=exponent, reach=blend.embedding.audience ** (1 - exponent))
        # Without the focus, which would serve these tastes but not a niche that has no label.
        formula = replace(blend._timeless, mix=replace(blend.mix, focus=0))
        movies, values = _scores(formula, probes, Parts.plain(probes), Scope())
        listed = movies[top(values, 10).values]
        if np.isin(listed, canon).sum() <= BLOCKBUSTERS * len(listed):
            break
    return blend
