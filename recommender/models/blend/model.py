"""The default recommender: how likely a user is to watch a film, times how likely they are to like it.

    (walk + embedding + makers) × genre fit × like probability

The sum is worked out for the films that its parts reach, and the best few hundred of those are ranked.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from loader.core.packed import Array, Ragged
from recommender.models.blend.cells import Cells
from recommender.models.blend.embedding import Embedding, unit_rows
from recommender.models.blend.makers import Following, Makers
from recommender.models.blend.pool import Pool
from recommender.models.blend.reasons import Reasons
from recommender.models.explaining import Cause, UserHistory
from recommender.models.extension import Extension
from recommender.models.graph import Graph
from recommender.models.numerics.top import NEVER, top
from recommender.models.popular import Popular
from recommender.models.protocol import CANDIDATES, Posteriors, Scope, Scores, Terms
from recommender.models.ratings import FEWEST_STARS, LIKE_FROM, Ratings, as_stars
from recommender.models.training import Training
from recommender.models.traits.model import Traits, has_stars
from recommender.models.walk.model import Walk

# A rating's weight, at each of these numbers of stars above the like threshold.
STEPS = (-3.0, -2.0, -1.0, 0.0, 1.0)
INTEREST = (0.3, 0.4, 0.7, 1.0, 1.2)  # for learning the embedding: even a disliked film was chosen
OPINION = (-0.6, -0.3, 0.4, 1.0, 1.2)  # for scoring: a dislike counts against

EXPONENTS = (0.15, 0.2, 0.25, 0.3, 0.35)  # the discounts on fame that are tried
BLOCKBUSTERS = 0.3  # the share of a niche taste's list that may be among the most liked
SCANNED = 1000  # the best-known movies, which the embedding scores for everyone
BATCH = 64  # movies whose similar ones are found at once


@dataclass(frozen=True)
class Mix:
    """How much each part counts. benchmarks/ranking.py turns them off one by one."""

    walk: float = 3.0  # for a long history
    short: float = 14.0  # at a history of this length, the embedding counts half, and the walk a quarter
    makers: float = 1.0
    genres: float = 1.0
    liking: float = 0.8


WITHOUT_STARS = Mix(short=28)  # a view says less than a rating, so a history counts as short for longer


@dataclass(frozen=True)
class Blend:
    walk: Walk
    embedding: Embedding
    discount: float  # on fame, so that a niche taste does not get blockbusters
    reach: Array  # each movie's audience, with that discount
    by_fame: Array  # the movies that are no doubles, the largest audience first
    cells: Cells  # of those that come after the first SCANNED
    makers: Makers
    genres: Array  # movies × genres, each row of unit length; a rare genre weighs more
    traits: Traits | None  # without ratings, there is no like probability
    popular: Popular
    mix: Mix

    @classmethod
    def fit(cls, training: Training) -> Blend:
        from recommender.models.numerics.products import Operator, single_threaded_blas

        ratings, graph, rng = training.ratings, training.graph, np.random.default_rng(training.seed)
        traits, walk = training.once(Traits.fit) if has_stars(ratings) else None, training.once(Walk.fit)
        interest = _strength(ratings.stars, training.like_from, INTEREST) * ratings.evening_out()
        with single_threaded_blas():
            embedding = Embedding.fit(Operator.of(ratings.matrix(interest)), graph, rng)
        by_fame = _by_fame(embedding, training.original)
        blend = cls(
            walk,
            embedding,
            0.0,
            embedding.audience,
            by_fame,
            Cells.fit(embedding.vectors, by_fame[SCANNED:], rng),
            Makers.fit(graph, embedding.audience),
            _genres(graph),
            traits,
            training.once(Popular.fit),
            Mix() if traits else WITHOUT_STARS,
        )
        return _discounted(blend, graph, rng)

    def extended(self, to: Extension) -> Blend:
        embedding = self.embedding.extended(to)
        by_fame = _by_fame(embedding, to.original)
        return replace(
            self,
            walk=to.once(self.walk),
            embedding=embedding,
            reach=embedding.audience ** (1 - self.discount),
            by_fame=by_fame,
            cells=Cells.around(self.cells.centres, embedding.vectors, by_fame[SCANNED:]),
            makers=Makers.fit(to.graph, embedding.audience),
            genres=_genres(to.graph),
            traits=self.traits and to.once(self.traits),
            popular=to.once(self.popular),
        )

    def score(self, histories: Ratings, scope: Scope) -> Scores:
        return self.combine(histories, scope, self.traits.place(histories) if self.traits else None)

    def combine(self, histories: Ratings, scope: Scope, posteriors: Posteriors | None = None) -> Scores:
        """Without `posteriors`, the like probability is left out."""
        mix, lengths = self.mix, histories.movies.lengths.astype(np.float32)[:, None]
        opinion = _strength(histories.stars, self.walk.like_from, OPINION)
        short = mix.short / (mix.short + lengths + 1e-6)
        following = self.makers.following(histories, opinion * mix.makers) if len(self.makers.gains) else None
        movies, scores = self._candidates(histories, scope, opinion, short, following)

        # `fit` is the log of genre fit × like probability.
        genre_taste = histories.sums(opinion, self.genres) * (mix.genres * short**0.5 / (lengths + 1))
        fit = genre_taste @ self.genres.take(movies, axis=0).T
        if self.traits and posteriors is not None:
            fit += mix.liking * np.log(self.traits.rough_like_probability(posteriors, movies))
        # A negative score is divided by the factor, so that a factor below 1 lowers it too.
        scores *= np.exp(np.where(scores < 0, -fit, fit))
        return Scores(scores, movies, following, posteriors=posteriors)

    def explain(self, scores: Scores, history: UserHistory, movies: Array) -> list[list[Cause]]:
        tastes = self.traits.factors[:, :-1] if self.traits else self.embedding.vectors
        reasons = Reasons(self.walk, self.embedding, self.makers, self.popular, tastes, self.genres)
        return reasons.causes(scores.parts, history, movies)

    def most_similar(
        self, movies: Array, n: int, original: Array, allowed: Array | None = None
    ) -> tuple[Array, ...]:
        """The top `n` for a fan of each movie alone, as parallel arrays of movie, other and score."""
        # Neighbours reach the same films, so a batch of them has a small pool.
        movies, parts = movies[np.argsort(self.cells.nearest(self.embedding.vectors[movies]))], []
        for first in range(0, len(movies), BATCH):
            some = movies[first : first + BATCH]
            stars = np.full(len(some), max(self.walk.like_from, 4), np.float32)
            fans = Ratings(Ragged(some, np.arange(len(some) + 1)), stars, len(original))
            scores = self.combine(fans, Scope(min(max(CANDIDATES, 4 * n), len(original)), allowed))
            others, values = scores.movies, scores.values * self.obscurity(0.3, scores.movies)
            values[(values <= 0) | (others != original[others]) | (others == original[some, None])] = NEVER
            best = top(values, n)
            parts.append((some[best.rows], others[best.values], values[best.rows, best.values]))
        return tuple(map(np.concatenate, zip(*parts, strict=True)))

    def obscurity(self, exponent: float, movies: Array) -> Array:
        """A multiplier that is 1 for the best-known movie, and more for the others."""
        audience = self.embedding.audience
        multiplier: Array = (audience[self.by_fame[0]] / audience[movies]) ** exponent
        return multiplier

    def _candidates(
        self, histories: Ratings, scope: Scope, opinion: Array, short: Array, following: Following | None
    ) -> tuple[Array, Array]:
        """The movies that are among any user's best, and users × those: walk + embedding + makers."""
        users, seen, embedding = histories.users, histories.movies.values, self.embedding
        tastes = histories.sums(opinion * embedding.audience[seen] ** 0.2, embedding.vectors)
        walk_terms = self.walk.terms(histories)
        maker_terms = self.makers.terms(following) if following else Terms(users[:0], seen[:0], opinion[:0])
        near_users, near = self.cells.near(tastes)
        famous = self.by_fame[:SCANNED]
        # Fillers keep a list full, however few of the other movies are unseen and pass the filters.
        n_fillers = np.maximum(scope.size + histories.movies.lengths, SCANNED)
        allowed = self.by_fame if scope.allowed is None else self.by_fame[scope.allowed.take(self.by_fame)]
        fillers = allowed[: n_fillers.max()]
        parts = seen, walk_terms.movies, maker_terms.movies, near, famous, fillers
        pool = Pool(len(histories), histories.n_movies, parts)

        by_walk, by_makers = pool.summed(walk_terms), pool.summed(maker_terms)
        by_embedding = tastes @ embedding.vectors.take(pool.movies, axis=0).T * self.reach[pool.movies]
        # A user's own share of the pool. Going by it, a list is the same alone and in a batch.
        reached = (by_walk != 0) | (by_makers != 0)
        reached[:, pool.columns[famous]] = True
        reached[near_users, pool.columns[near]] = reached[users, pool.columns[seen]] = True
        scores = by_walk * (self.mix.walk * (1 - short) ** 2 / _largest(by_walk)) + by_makers
        scores += by_embedding * (short / _largest(by_embedding * reached))
        if (cold := np.bincount(users[opinion > 0], minlength=len(histories)) == 0).any():
            scores[cold] += self.popular.likes[pool.movies] / max(self.popular.likes.max(), 1)

        reached[:, pool.columns[fillers]] |= np.arange(len(fillers)) < n_fillers[:, None]
        reached[users, pool.columns[seen]] = False
        return pool.best(scores, reached, scope)


def _strength(stars: Array, like_from: float, curve: tuple[float, ...]) -> Array:
    above = np.where(stars < FEWEST_STARS, as_stars(stars) - LIKE_FROM, stars - like_from)
    return np.interp(above, STEPS, curve).astype(np.float32)


def _by_fame(embedding: Embedding, original: Array) -> Array:
    movies = np.argsort(-embedding.audience, kind="stable").astype(np.int32)
    originals: Array = movies[original[movies] == movies]
    return originals


def _genres(graph: Graph) -> Array:
    genres = graph.genre_matrix()
    return unit_rows(genres * np.sqrt(np.log1p(len(genres)) - np.log(genres.sum(axis=0)), dtype=np.float32))


def _largest(scores: Array) -> Array:
    largest: Array = np.abs(scores).max(axis=1, keepdims=True, initial=1e-12)
    return largest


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
        scores = blend.combine(probes, Scope())
        listed = scores.movies[top(scores.values, 10).values]
        if np.isin(listed, canon).sum() <= BLOCKBUSTERS * len(listed):
            break
    return blend
