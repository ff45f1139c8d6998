"""The movies' fitted traits, from which any user is placed and their stars are predicted."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np

from loader.core.errors import NotReadyError
from loader.core.packed import Array
from recommender.models.description import Description
from recommender.models.explaining import Cause, UserHistory
from recommender.models.extension import Extension
from recommender.models.numerics.jit import compilable, jitted
from recommender.models.numerics.vectors import (
    copy,
    diagonal,
    dots,
    gram,
    inverse,
    marked,
    pick,
    put,
    quadratics,
    total,
    weighted_sum,
)
from recommender.models.popular import LEFT
from recommender.models.protocol import Posteriors, Scope, Scores
from recommender.models.ratings import ENOUGH, FEWEST_STARS, Ratings
from recommender.models.training import Training
from recommender.models.traits.liking import ANY_LIKING, Liking
from recommender.models.traits.lines import Lines
from recommender.models.traits.thresholds import (
    NOISES,
    Forecast,
    Thresholds,
    half_star_of,
    noise_class,
    star_counts,
)
from recommender.models.traits.users import UserPrior, own_noise

MOST_STEPS = 8
SETTLED = 0.5  # Newton's method converges quadratically, so after a step this short the next is negligible


def no_stars() -> NotReadyError:
    return NotReadyError(
        "The data is views, with too few ratings to predict stars from.",
        cure=f"That takes {ENOUGH:,} ratings, or as many as there are views.",
    )


def _by_half_star(block: Ratings) -> Array:
    return star_counts(block.stars)


@dataclass(frozen=True, eq=False)
class Traits:
    like_from: float
    thresholds: Thresholds
    factors: Array  # movies × (mean traits, 1); the 1 meets the user's bias
    biases: Array
    variances: Array  # movies × (traits, bias)
    noise: float  # the typical user's
    prior: UserPrior
    lines: Lines

    @classmethod
    def fit(cls, training: Training, graph: bool = True) -> Traits:
        """Without the `graph`, a movie's prior knows only who rated it."""
        from recommender.models.traits.variational import infer, with_stars

        if not training.totals.has_stars:
            raise no_stars()
        blocks, like_from = training.blocks.map(with_stars), training.like_from
        thresholds = Thresholds.fit(blocks.sum(_by_half_star))
        traits, sweeps = (int(training.setting(f"traits.{name}")) for name in ("rank", "sweeps"))
        description = training.once(Description.of) if graph else None
        fit = infer(blocks, description, thresholds, training.seed, traits, sweeps)
        factors = np.hstack([fit.means[:, :-1], np.ones((len(fit.means), 1), np.float32)])
        biases = fit.means[:, -1].copy()
        return cls(like_from, thresholds, factors, biases, fit.variances, fit.noise, fit.prior, fit.lines)

    def extended(self, to: Extension) -> Traits:
        """A new film has the traits that the graph predicts, and is as uncertain as films differ."""
        old = np.column_stack([self.factors[:, :-1], self.biases])
        means, variances = to.predicted(old), to.by_movie(self.variances)
        variances[~variances.any(axis=1)] = old.var(axis=0) + self.variances.mean(axis=0)
        factors = np.column_stack([means[:, :-1], np.ones(len(means), np.float32)])
        lines = replace(self.lines, ends=to.movies[self.lines.ends])
        prior, biases = replace(self.prior, by_movie=to.by_movie(self.prior.by_movie)), means[:, -1].copy()
        return replace(self, factors=factors, biases=biases, variances=variances, prior=prior, lines=lines)

    @jitted
    def place(self, histories: Ratings) -> Posteriors:
        """Each user's posterior given the movies'. It needs no retraining."""
        starts, users, width = (
            histories.movies.starts,
            len(histories.movies.starts) - 1,
            self.factors.shape[1],
        )
        means, covariances = np.empty((users, width), np.float32), np.empty((users, width, width), np.float32)
        noises, pulls = np.empty(users), np.empty(len(histories.stars), np.float32)
        for user in range(users):
            mean, covariance, noises[user], own = self._newton(*histories.of_user(user))
            copy(mean, means[user])
            copy(covariance.ravel(), covariances[user].ravel())
            copy(own, pulls[starts[user] : starts[user + 1]])
        return Posteriors(means, covariances, noises, pulls)

    def forecast(self, posteriors: Posteriors, user: int, movies: Array) -> Forecast:
        return self.forecasts(posteriors, user, movies.astype(np.int32), np.array([0, len(movies)]))

    @jitted
    def forecasts(self, posteriors: Posteriors, first: int, movies: Array, starts: Array) -> Forecast:
        """For the users from `first` on, whose movies are end to end."""
        means, spreads = np.empty(len(movies)), np.empty(len(movies))
        for at in range(len(starts) - 1):
            own = slice(starts[at], starts[at + 1])
            mean, spread = self._affinities(posteriors, first + at, movies[own])
            copy(mean, means[own])
            copy(spread, spreads[own])
        return self.thresholds.forecast(means, spreads, self.like_from)

    def liking(self, posteriors: Posteriors) -> Liking:
        above = bisect_left(self.thresholds.levels.data, self.like_from)
        if not 0 < above < len(self.thresholds.levels):  # the data has only likes, or none
            return ANY_LIKING
        cut = self.thresholds.cuts[above - 1]
        return Liking(self.factors, self.biases, cut, posteriors.means, posteriors.noises)

    def score(self, histories: Ratings, scope: Scope) -> Scores:
        """The probability of a like, which unlike the stars is wary of a film that few have rated."""
        posteriors = self.place(histories)
        return Scores(self._like_probabilities(posteriors), parts=posteriors, posteriors=posteriors)

    def explain(self, scores: Scores, history: UserHistory, movies: Array) -> list[list[Cause]]:
        """The liked films whose ratings add most to each affinity, and the movie's bias if that adds too."""
        posteriors: Posteriors = scores.parts
        pulls = posteriors.pulls[history.span]
        towards = self.factors[movies, :-1] @ posteriors.covariances[history.user, :-1]
        terms = towards @ self.factors[history.movies].T * pulls * ((pulls > 0) & history.liked)
        causes = []
        for movie, films in zip(movies.tolist(), history.strongest(terms), strict=True):
            own = [Cause("traits", "shares traits with {films}, which {who} liked", films)] if films else []
            if self.biases[movie] > 0:
                own.append(Cause("popular", "rated above the average film, whatever people's tastes"))
            causes.append(own or [Cause("popular", f"among the likeliest to please {LEFT}")])
        return causes

    @jitted
    def _like_probabilities(self, posteriors: Posteriors) -> Array:
        movies, level = np.arange(len(self.biases)).astype(np.int32), self.thresholds.level_of(self.like_from)
        chances = np.empty((len(posteriors.means), len(movies)))
        for user in range(len(chances)):
            copy(1 - self.thresholds.below(level, *self._affinities(posteriors, user, movies)), chances[user])
        return chances

    @compilable
    def _affinities(self, posteriors: Posteriors, user: int, movies: Array) -> tuple[Array, Array]:
        """The mean and standard deviation of the user's noisy affinity for each movie."""
        mean, covariance = posteriors.means[user], posteriors.covariances[user]
        squares = mean * mean + diagonal(covariance)
        squares[-1] = 1
        variances = quadratics(self.factors, movies, covariance) + dots(self.variances, movies, squares)
        means = dots(self.factors, movies, mean) + pick(self.biases, movies)
        return means.astype(np.float64), np.sqrt(variances + posteriors.noises[user])

    @compilable
    def _newton(self, movies: Array, stars: Array) -> tuple[Array, Array, float, Array]:
        """One user's part of `Posteriors`, by Newton's method."""
        prior, precisions = self.prior.given(movies)
        biases, half_stars, noise = pick(self.biases, movies), half_star_of(stars), self.noise
        after = dots(self.factors, movies, prior) + biases
        for _ in range(MOST_STEPS):
            before, assumed = after, int(noise_class(noise))
            values, weights = self.thresholds.observe(assumed, half_stars, before)
            put(weights, marked(stars < FEWEST_STARS), 0)

            # The movies' traits are uncertain too, which adds to the precision and to the expected error.
            doubts = weighted_sum(self.variances, movies, weights)
            unsure, doubts[-1] = float(doubts[-1]), 0  # a bias is multiplied by exactly 1
            covariance = inverse(gram(self.factors, movies, weights, precisions + doubts))
            pulls = weights * (values - biases)
            pulled = prior * precisions + weighted_sum(self.factors, movies, pulls)
            mean = dots(covariance, np.arange(len(prior)).astype(np.int32), pulled)
            after = dots(self.factors, movies, mean) + biases

            # Re-estimate the user's noise from their expected squared error.
            unsure += len(mean) + total(mean * mean * doubts - diagonal(covariance) * precisions)
            expected, errors, moves = total(weights), weights * (values - after), after - before
            squares = total(errors * errors) + unsure * total(weights * weights) / (expected + 1e-9)
            noise = own_noise(self.noise, NOISES[assumed] ** 2, squares, expected)
            if total(moves * moves) <= SETTLED**2 * len(movies):
                break
        return mean, covariance, noise, pulls
