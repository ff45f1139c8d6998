"""How `blend` scores one user:

    (walk + embedding + content + makers + focus) × likeness × like probability × trend

The sum is worked out for the *pool* of films that its terms reach. The best few hundred of those are ranked.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy import float32

from loader.core.packed import Array
from recommender.models.blend.cells import Cells
from recommender.models.blend.embedding import Embedding
from recommender.models.blend.focus import Focus
from recommender.models.blend.likeness import Likeness
from recommender.models.blend.makers import Following, Makers
from recommender.models.blend.mix import Mix
from recommender.models.blend.opinions import OPINION, strength
from recommender.models.numerics.jit import compilable, jitted
from recommender.models.numerics.top import NEVER
from recommender.models.numerics.vectors import (
    dots,
    largest,
    marked,
    nth_largest,
    pick,
    put,
    scatter,
    total,
    weighted_sum,
)
from recommender.models.ratings import Ratings
from recommender.models.traits.liking import Liking
from recommender.models.walk.model import Walk

UNSURE_MAKERS = 2.0  # what makers gain in weight, for a history that only its descriptions place
SCANNED = 1000  # the best-known movies, which the embedding scores for everyone


class Profile(NamedTuple):
    """What is made of one history."""

    movies: Array
    stars: Array
    emphasis: Array  # see `recency.emphasis`
    opinions: Array  # how much each film counts, for or against
    short: float  # 1 for an empty history, and toward 0 for a long one
    unsure: float  # how far its films are placed by their descriptions
    following: Following
    interests: Array  # see `Focus.interests`


class Terms(NamedTuple):
    """For each movie of the pool. They are added."""

    walk: Array
    embedding: Array
    content: Array
    makers: Array
    focus: Array


class Factors(NamedTuple):
    """For each candidate, the logs of what its sum is multiplied by."""

    genres: Array
    themes: Array
    calibre: Array
    liking: Array
    trend: Array


@dataclass(frozen=True, eq=False)
class Formula:
    walk: Walk
    embedding: Embedding
    reach: Array
    by_fame: Array
    cells: Cells
    content: Array
    makers: Makers
    focus: Focus
    likeness: Likeness
    mix: Mix
    standing: Array  # up to 1; it is added for someone who has liked nothing
    trend: Array  # the log of each movie's

    @jitted
    def scores(
        self, histories: Ratings, emphasis: Array, liking: Liking, size: int, allowed: Array, given: Array
    ) -> tuple[Array, Array]:
        """The movies that are any user's candidates, and users × those.

        A user's candidates are the `given` movies if there are any, or else their best `size` of those that
        are unseen and `allowed`. Where that is empty, all are allowed.
        """
        candidates, marks = [], np.zeros(len(self.reach), np.bool_)
        for user in range(len(histories.movies.starts) - 1):
            profile = self.profile(histories, emphasis, user)
            pool, terms, bars = self.terms(profile, size, allowed, given)
            sums = terms.walk + terms.embedding + terms.content + terms.makers + terms.focus
            if not len(marked(profile.opinions > 0)):
                sums += pick(self.standing, pool)
            ranked = sums + bars
            floor = nth_largest(ranked, len(given) or size)
            best = marked((ranked >= float32(floor)) & (bars > NEVER))
            movies, sums = pick(pool, best), pick(sums, best)
            factors = self.factors(profile, movies, liking, user)
            logs = factors.genres + factors.themes + factors.calibre + factors.liking + factors.trend
            # A negative sum is divided by its factor, so that a factor below 1 lowers it too.
            candidates.append((movies, sums * np.exp(logs * np.sign(sums))))
            put(marks, movies, True)

        movies, columns = marked(marks), np.empty(len(marks), np.int32)
        scatter(columns, movies, np.arange(len(movies)))
        scores = np.full((len(candidates), len(movies)), NEVER, float32)
        for user, (own, values) in enumerate(candidates):
            scatter(scores[user], pick(columns, own), values)
        return movies, scores

    @compilable
    def profile(self, histories: Ratings, emphasis: Array, user: int) -> Profile:
        (movies, stars), mix, starts = histories.of_user(user), self.mix, histories.movies.starts
        own = emphasis[starts[user] : starts[user + 1]]
        opinions = strength(stars, self.walk.like_from, OPINION) * own
        return Profile(
            movies,
            stars,
            own,
            opinions,
            mix.short / (mix.short + len(movies) + 1e-6),
            total(pick(self.embedding.doubt, movies)) / max(len(movies), 1),
            self.makers.following(movies, opinions * float32(mix.makers)),
            self.focus.interests(movies, opinions * float32(mix.focus > 0)),
        )

    @compilable
    def terms(self, profile: Profile, size: int, allowed: Array, given: Array) -> tuple[Array, Terms, Array]:
        """The pool and its terms; and for each of its movies, 0 if it may be a candidate, else NEVER."""
        seen, embedding, mix, short = profile.movies, self.embedding, self.mix, profile.short
        taste = weighted_sum(embedding.vectors, seen, profile.opinions)
        by_walk = self.walk.sum(seen, self.walk.shares(profile.stars) * profile.emphasis)
        by_makers = self.makers.terms(profile.following)
        by_focus = self.focus.terms(profile.interests, taste, embedding)
        reached = (by_walk != 0) | (by_makers != 0) | (by_focus != 0)
        put(reached, self.by_fame[:SCANNED], True)
        put(reached, self.cells.near(taste), True)
        put(reached, seen, True)
        eligible = self._eligible(reached, seen, size, allowed, given)
        pool = marked(reached | eligible)

        walk, is_reached = pick(by_walk, pool).astype(float32), pick(reached, pool).astype(float32)
        by_embedding = dots(embedding.vectors, pool, taste) * pick(self.reach, pool)
        by_content = dots(self.content, pool, weighted_sum(self.content, seen, profile.opinions))
        long, breadth = mix.walk * (1 - short) ** 2, mix.breadth * (1 - short)
        of_content = float32(mix.content * (short + long) / largest(by_content * is_reached))
        terms = Terms(
            walk * float32(long * (1 - breadth) / largest(walk)),
            by_embedding * float32((short + long * breadth) / largest(by_embedding * is_reached)),
            by_content * of_content * pick(embedding.imputed, pool),
            pick(by_makers, pool).astype(float32) * float32(1 + UNSURE_MAKERS * profile.unsure),
            pick(by_focus, pool) * float32(mix.focus),
        )
        return pool, terms, pick(_BARS, pick(eligible, pool).view(np.uint8))

    @compilable
    def factors(self, profile: Profile, movies: Array, liking: Liking, user: int) -> Factors:
        short = profile.short
        genres, themes, calibre, agreement = self.likeness.factors(
            profile.movies, profile.opinions, short, profile.unsure, movies, self.mix
        )
        # Where a few films do not agree on genre, quality counts more.
        by_liking = liking.logs(user, movies) * float32(self.mix.liking * (1 + short**2 * (1 - agreement)))
        # A few films ask for more of their kind, so a short history leans less to the present.
        return Factors(
            genres, themes, calibre, by_liking, pick(self.trend, movies) * float32((1 - short) ** 2)
        )

    @compilable
    def _eligible(self, reached: Array, seen: Array, size: int, allowed: Array, given: Array) -> Array:
        if len(given):
            eligible = np.zeros(len(reached), np.bool_)
            put(eligible, given, True)
            return eligible
        # Fillers keep a list full, however few of the other movies are unseen and pass the filters.
        n_fillers = max(size + len(seen), SCANNED)
        if len(allowed):
            eligible = reached & allowed
            put(eligible, pick(self.by_fame, marked(pick(allowed, self.by_fame))[:n_fillers]), True)
        else:
            eligible = reached.copy()
            put(eligible, self.by_fame[SCANNED:n_fillers], True)
        put(eligible, seen, False)
        return eligible


_BARS = np.array([NEVER, 0], float32)
