"""The default recommender: how likely a user is to watch a film, times how likely they are to like it.

    (walk + embedding + content + makers + focus) × likeness × like probability × trend

The sum is worked out for the films that its parts reach, and the best few hundred of those are ranked.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from loader.core.packed import Array, Ragged
from recommender.models.blend.cells import Cells
from recommender.models.blend.content import content_vectors
from recommender.models.blend.embedding import Embedding
from recommender.models.blend.focus import Focus
from recommender.models.blend.likeness import Likeness
from recommender.models.blend.makers import Makers
from recommender.models.blend.mix import Mix
from recommender.models.blend.parts import Parts
from recommender.models.blend.pool import Pool
from recommender.models.blend.reasons import Reasons
from recommender.models.blend.recency import Trends, emphasis
from recommender.models.description import Description
from recommender.models.explaining import Cause, UserHistory
from recommender.models.extension import Extension
from recommender.models.graph import Graph
from recommender.models.numerics.top import NEVER, top
from recommender.models.popular import Popular
from recommender.models.protocol import CANDIDATES, Posteriors, Scope, Scores, Terms
from recommender.models.ratings import FEWEST_STARS, LIKE_FROM, Ratings, as_stars
from recommender.models.training import Training
from recommender.models.traits.model import Traits
from recommender.models.walk.model import Walk

# A rating's weight, at each of these numbers of stars above the like threshold.
STEPS = (-3.0, -2.0, -1.0, 0.0, 1.0)
INTEREST = (0.3, 0.4, 0.7, 1.0, 1.2)  # for learning the embedding: even a disliked film was chosen
OPINION = (-0.6, -0.3, 0.4, 1.0, 1.2)  # for scoring: a dislike counts against

EXPONENTS = [step / 40 for step in range(6, 15)]  # the discounts on fame that are tried
BLOCKBUSTERS = 0.3  # the share of a niche taste's list that may be among the most liked
UNSURE_MAKERS = 2.0  # what makers gain in weight, for a history that only its descriptions place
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
        scores = self.combine(histories, scope, self.traits.place(histories) if self.traits else None)
        if trends := self.trends:
            # A few films ask for more of their kind, so a short history leans less to the present.
            lean = trends.lean(self.mix, self.embedding, scores.movies)
            scores.parts.factors["trend"] = lean = (1 - scores.parts.short) ** 2 * lean
            _multiply(scores.values, lean)
        return scores

    def combine(self, histories: Ratings, scope: Scope, posteriors: Posteriors | None = None) -> Scores:
        """The scores without the trend. Without `posteriors`, the like probability is left out too."""
        mix, weights = self.mix, emphasis(histories, self.mix.diary)
        opinions = _strength(histories.stars, self.walk.like_from, OPINION) * weights
        lengths = np.maximum(histories.movies.lengths, 1).astype(np.float32)[:, None]
        doubts = np.bincount(histories.users, self.embedding.doubt[histories.movies.values], len(histories))
        parts = Parts(
            opinions,
            lengths,
            mix.shortness(histories),
            doubts.astype(np.float32)[:, None] / lengths,
            self.makers.following(histories, opinions * mix.makers) if len(self.makers.gains) else None,
            self.focus.interests(histories, opinions * (mix.focus > 0)),
        )
        movies, scores = self._candidates(histories, scope, parts, self.walk.terms(histories, weights))

        parts.factors, agreement = self.likeness.factors(histories, parts, movies, mix)
        if self.traits and posteriors is not None:
            # Where a few films do not agree on genre, quality counts more.
            liking = mix.liking * (1 + parts.short**2 * (1 - agreement))
            parts.factors["liking"] = liking * np.log(self.traits.rough_like_probability(posteriors, movies))
        _multiply(scores, reduce(np.add, parts.factors.values()))
        return Scores(scores, movies, parts, posteriors=posteriors)

    def explain(self, scores: Scores, history: UserHistory, movies: Array) -> list[list[Cause]]:
        tastes = self.traits.factors[:, :-1] if self.traits else self.embedding.vectors
        described = self.likeness.genres, self.likeness.topics, self.content, self.focus
        reasons = Reasons(self.walk, self.embedding, self.makers, self.popular, tastes, *described)
        causes = reasons.causes(scores.parts, history, movies)
        for own, movie in zip(causes, movies.tolist(), strict=True):
            if own[0].films and not history.popularity[movie] and (cause := self.popular.by_votes(movie)):
                own.append(cause)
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
        self, histories: Ratings, scope: Scope, parts: Parts, walk_terms: Terms
    ) -> tuple[Array, Array]:
        """The movies that are among any user's best, and users × those: the sum of `parts.terms`."""
        users, seen, embedding, mix = histories.users, histories.movies.values, self.embedding, self.mix
        opinions, short = parts.opinions, parts.short
        tastes = histories.sums(opinions, embedding.vectors)
        following, no_terms = parts.following, Terms(users[:0], seen[:0], opinions[:0])
        maker_terms = self.makers.terms(following) if following else no_terms
        focus_terms = self.focus.terms(parts.interests, tastes, embedding)
        near_users, near = self.cells.near(tastes)
        famous = self.by_fame[:SCANNED]
        # Fillers keep a list full, however few of the other movies are unseen and pass the filters.
        n_fillers = np.maximum(scope.size + histories.movies.lengths, SCANNED)
        allowed = self.by_fame if scope.allowed is None else self.by_fame[scope.allowed.take(self.by_fame)]
        fillers = allowed[: n_fillers.max()]
        reach = seen, walk_terms.movies, maker_terms.movies, focus_terms.movies, near, famous, fillers
        pool = Pool(len(histories), histories.n_movies, reach)

        by_walk, by_makers, by_focus = map(pool.summed, (walk_terms, maker_terms, focus_terms))
        by_embedding = tastes @ embedding.vectors.take(pool.movies, axis=0).T * self.reach[pool.movies]
        by_content = histories.sums(opinions, self.content) @ self.content.take(pool.movies, axis=0).T
        # A user's own share of the pool. Going by it, a list is the same alone and in a batch.
        reached = (by_walk != 0) | (by_makers != 0) | (by_focus != 0)
        reached[:, pool.columns[famous]] = True
        reached[near_users, pool.columns[near]] = reached[users, pool.columns[seen]] = True
        long, breadth = mix.walk * (1 - short) ** 2, mix.breadth * (1 - short)
        by_content *= mix.content * (short + long) / _largest(by_content * reached)
        parts.pool = pool.movies
        parts.terms = {
            "walk": by_walk * (long * (1 - breadth) / _largest(by_walk)),
            "embedding": by_embedding * ((short + long * breadth) / _largest(by_embedding * reached)),
            "content": by_content * embedding.imputed[pool.movies],
            "makers": by_makers * (1 + UNSURE_MAKERS * parts.unsure),
            "focus": by_focus * mix.focus,
        }
        scores = reduce(np.add, parts.terms.values())
        if (cold := np.bincount(users[opinions > 0], minlength=len(histories)) == 0).any():
            scores[cold] += self.popular.standing[pool.movies] / max(self.popular.standing.max(), 1)

        reached[:, pool.columns[fillers]] |= np.arange(len(fillers)) < n_fillers[:, None]
        reached[users, pool.columns[seen]] = False
        return pool.best(scores, reached, scope)


def _interest(like_from: float, length_sums: Array, block: Ratings) -> Array:
    interest: Array = _strength(block.stars, like_from, INTEREST) * block.evening_out(length_sums)
    return interest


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
        # Without the focus, which would serve these tastes but not a niche that has no label.
        scores = replace(blend, mix=replace(blend.mix, focus=0)).combine(probes, Scope())
        listed = scores.movies[top(scores.values, 10).values]
        if np.isin(listed, canon).sum() <= BLOCKBUSTERS * len(listed):
            break
    return blend
