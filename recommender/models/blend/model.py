"""The default recommender: how likely a user is to watch a film, times how likely they are to like it.

    (walk + embedding + makers) × genre fit × like probability × trend

The sum is worked out for the films that its parts reach, and the best few hundred of those are ranked.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from loader.core.packed import Array, Ragged
from recommender.models.blend.cells import Cells
from recommender.models.blend.embedding import Embedding, unit_rows
from recommender.models.blend.makers import Following, Makers
from recommender.models.blend.mix import Mix
from recommender.models.blend.pool import Pool
from recommender.models.blend.reasons import Reasons
from recommender.models.blend.recency import Trends, emphasis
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

EXPONENTS = [step / 40 for step in range(6, 15)]  # the discounts on fame that are tried
BLOCKBUSTERS = 0.3  # the share of a niche taste's list that may be among the most liked
AGREEMENT = (0.45, 0.7)  # the squared length of a history's mean genres: of mixed films, and of one kind
SCANNED = 1000  # the best-known movies, which the embedding scores for everyone
BATCH = 64  # movies whose similar ones are found at once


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
    trends: Trends | None  # where there are times

    @classmethod
    def fit(cls, training: Training) -> Blend:
        from recommender.models.numerics.products import Operator, single_threaded_blas

        ratings, graph, rng = training.ratings, training.graph, np.random.default_rng(training.seed)
        traits, walk = training.once(Traits.fit) if has_stars(ratings) else None, training.once(Walk.fit)
        interest = _strength(ratings.stars, training.like_from, INTEREST) * ratings.evening_out()
        with single_threaded_blas():
            embedding = Embedding.fit(
                Operator.of(ratings.matrix(interest)), graph, int(training.setting("blend.rank")), rng
            )
        by_fame = _by_fame(embedding, training.original)
        mix = Mix.of(training)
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
            mix,
            Trends.fit(training) if mix.rise or mix.vogue else None,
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
            trends=self.trends and self.trends.extended(to),
        )

    def score(self, histories: Ratings, scope: Scope) -> Scores:
        scores = self.combine(histories, scope, self.traits.place(histories) if self.traits else None)
        if trends := self.trends:
            # A few films ask for more of their kind, so a short history leans less to the present.
            lean = self.mix.rise * trends.rise[scores.movies] + self.mix.vogue * trends.vogue[scores.movies]
            _multiply(scores.values, (1 - self.mix.shortness(histories)) ** 2 * lean)
        return scores

    def combine(self, histories: Ratings, scope: Scope, posteriors: Posteriors | None = None) -> Scores:
        """The scores without the trend. Without `posteriors`, the like probability is left out too."""
        mix, short = self.mix, self.mix.shortness(histories)
        weights = emphasis(histories, mix.diary)
        opinion = _strength(histories.stars, self.walk.like_from, OPINION) * weights
        following = self.makers.following(histories, opinion * mix.makers) if len(self.makers.gains) else None
        walked = self.walk.terms(histories, weights)
        movies, scores = self._candidates(histories, scope, opinion, short, walked, following)

        # A few films say much about genre where they agree on it. Where they do not, quality counts more.
        lengths = histories.movies.lengths.astype(np.float32)[:, None]
        genres = histories.sums(opinion, self.genres)
        agreement = np.vecdot(genres, genres)[:, None] / np.maximum(lengths, 1) ** 2
        agreement = np.interp(agreement, AGREEMENT, (0, 1)).astype(np.float32)
        genres *= mix.genres * short**0.5 * ((1 - short) ** 2 + short * agreement) / (lengths + 1)
        fit = genres @ self.genres.take(movies, axis=0).T  # the log of genre fit × like probability
        if self.traits and posteriors is not None:
            liking = mix.liking * (1 + short**2 * (1 - agreement))
            fit += liking * np.log(self.traits.rough_like_probability(posteriors, movies))
        _multiply(scores, fit)
        return Scores(scores, movies, following, posteriors=posteriors)

    def explain(self, scores: Scores, history: UserHistory, movies: Array) -> list[list[Cause]]:
        tastes = self.traits.factors[:, :-1] if self.traits else self.embedding.vectors
        reasons = Reasons(self.walk, self.embedding, self.makers, self.popular, tastes, self.genres)
        causes = reasons.causes(scores.parts, history, movies)
        if self.trends and self.mix.rise:
            for row in np.flatnonzero(self.trends.growing[movies]):
                causes[row].append(Cause("rising", "its audience has been growing"))
        return causes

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
        self,
        histories: Ratings,
        scope: Scope,
        opinion: Array,
        short: Array,
        walk_terms: Terms,
        following: Following | None,
    ) -> tuple[Array, Array]:
        """The movies that are among any user's best, and users × those: walk + embedding + makers."""
        users, seen, embedding = histories.users, histories.movies.values, self.embedding
        tastes = histories.sums(opinion, embedding.vectors)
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
        long, breadth = self.mix.walk * (1 - short) ** 2, self.mix.breadth * (1 - short)
        scores = by_walk * (long * (1 - breadth) / _largest(by_walk)) + by_makers
        scores += by_embedding * ((short + long * breadth) / _largest(by_embedding * reached))
        if (cold := np.bincount(users[opinion > 0], minlength=len(histories)) == 0).any():
            scores[cold] += self.popular.likes[pool.movies] / max(self.popular.likes.max(), 1)

        reached[:, pool.columns[fillers]] |= np.arange(len(fillers)) < n_fillers[:, None]
        reached[users, pool.columns[seen]] = False
        return pool.best(scores, reached, scope)


def _strength(stars: Array, like_from: float, curve: tuple[float, ...]) -> Array:
    above = np.where(stars < FEWEST_STARS, as_stars(stars) - LIKE_FROM, stars - like_from)
    return np.interp(above, STEPS, curve).astype(np.float32)


def _multiply(scores: Array, log_factors: Array) -> None:
    """A negative score is divided by its factor, so that a factor below 1 lowers it too."""
    scores *= np.exp(np.where(scores < 0, -log_factors, log_factors))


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
