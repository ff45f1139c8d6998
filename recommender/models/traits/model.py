"""The movies' fitted traits, from which any user is placed and their stars are predicted."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from loader.core.errors import NotReadyError
from loader.core.packed import Array
from recommender.models.description import Description
from recommender.models.explaining import Cause, UserHistory
from recommender.models.extension import Extension
from recommender.models.popular import LEFT
from recommender.models.protocol import Posteriors, Scope, Scores
from recommender.models.ratings import ENOUGH, FEWEST_STARS, Ratings
from recommender.models.training import Training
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


@dataclass(frozen=True)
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

    def place(self, histories: Ratings) -> Posteriors:
        """Each user's posterior given the movies', by Newton's method. It needs no retraining."""
        priors, precisions = self.prior.given(histories)
        return self._newton(
            histories, priors, precisions, priors, np.full(len(histories), self.noise), MOST_STEPS
        )

    def forecast(self, posteriors: Posteriors, users: Array | int, movies: Array) -> Forecast:
        """One user and a list of movies, or a list of users and a row of movies for each."""
        mean, covariance = posteriors.means[users], posteriors.covariances[users]
        factors = self.factors.take(movies, axis=0)
        squares = mean**2 + covariance.diagonal(axis1=-2, axis2=-1)
        squares[..., -1] = 1
        variance = np.vecdot(factors @ covariance, factors) + posteriors.noises[users, None]
        variance += np.matvec(self.variances.take(movies, axis=0), squares)
        return self.thresholds.forecast(
            np.matvec(factors, mean) + self.biases[movies], variance, self.like_from
        )

    def rough_like_probability(self, posteriors: Posteriors, movies: Array) -> Array:
        """Users × `movies`. A logistic curve and one spread for all movies make it ten times as quick."""
        above = int(self.thresholds.levels.searchsorted(self.like_from))
        if not 0 < above < len(self.thresholds.levels):  # the data has only likes, or none
            return np.ones((len(posteriors.means), len(movies)), np.float32)
        affinities = posteriors.means @ self.factors.take(movies, axis=0).T
        affinities += self.biases[movies] - np.float32(self.thresholds.cuts[above - 1])
        affinities *= (0.85 / np.sqrt(posteriors.noises + 0.08)).astype(np.float32)[:, None]
        probabilities: Array = np.tanh(affinities, out=affinities)
        probabilities *= 0.5
        probabilities += 0.500001  # never quite 0, so that it has a logarithm
        return probabilities

    def score(self, histories: Ratings, scope: Scope) -> Scores:
        """The probability of a like, which unlike the stars is wary of a film that few have rated."""
        posteriors, movies = self.place(histories), np.arange(histories.n_movies)
        values = [self.forecast(posteriors, user, movies).like_probability for user in range(len(histories))]
        return Scores(np.array(values), parts=posteriors, posteriors=posteriors)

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

    def _newton(
        self, histories: Ratings, priors: Array, precisions: Array, means: Array, noises: Array, steps: int
    ) -> Posteriors:
        """One Newton step for every user, and further steps for those whom it moved far."""
        movies, users, lengths = histories.movies.values, histories.users, histories.movies.lengths
        factors, biases = self.factors.take(movies, axis=0), self.biases[movies]
        own = histories.movies.split(factors)
        before = np.concatenate(list(map(np.dot, own, means))) + biases
        assumed = noise_class(noises)
        values, weights = self.thresholds.observe(assumed[users], half_star_of(histories.stars), before)
        weights[histories.stars < FEWEST_STARS] = 0

        # The movies' traits are uncertain too, which adds to the precision and to the expected error.
        doubts = histories.sums(weights, self.variances)
        unsure, doubts[:, -1] = doubts[:, -1].copy(), 0  # a bias is multiplied by exactly 1
        weighted = histories.movies.split(factors * weights[:, None])
        information = np.array([left.T @ right for left, right in zip(weighted, own, strict=True)])
        information.reshape(len(means), -1)[:, :: means.shape[1] + 1] += precisions + doubts
        covariances = np.linalg.inv(information)
        pulls = weights * (values - biases)
        means = np.matvec(covariances, priors * precisions + histories.sums(pulls, self.factors))
        after = np.concatenate(list(map(np.dot, own, means))) + biases

        # Re-estimate each user's noise from their expected squared error.
        def total(terms: Array) -> Array:
            return np.bincount(users, terms, len(means))

        unsure += (
            np.vecdot(means**2, doubts) + means.shape[1] - np.einsum("ukk,uk->u", covariances, precisions)
        )
        expected = total(weights)
        squares = total((weights * (values - after)) ** 2) + unsure * total(weights**2) / (expected + 1e-9)
        posteriors = Posteriors(
            means, covariances, own_noise(self.noise, NOISES[assumed] ** 2, squares, expected), pulls
        )

        moved = np.flatnonzero(total((after - before) ** 2) > SETTLED**2 * lengths)
        if len(moved) and steps > 1:
            start = priors[moved], precisions[moved], means[moved], posteriors.noises[moved]
            better = self._newton(histories.take(moved), *start, steps - 1)
            means[moved], covariances[moved], posteriors.noises[moved] = better[:3]
            pulls[histories.movies.spans(moved)[0]] = better.pulls
        return posteriors
