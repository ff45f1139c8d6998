"""The fitted movies, and anyone's place among them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from loader.packed import Array
from recommender.models.ratings import SEEN, Ratings
from recommender.models.traits.thresholds import NOISES, Forecast, Thresholds, half_star_of, noise_class

NOISE_PRIOR = 30  # the typical noise counts as this many of a person's own ratings
MOST_STEPS = 8
SETTLED = 0.5  # Newton's method converges quadratically, so after a step this short the next is negligible


class People(NamedTuple):
    """For each of some histories, a posterior over the preferences and, last, the bias."""

    means: Array
    covariances: Array
    noises: Array  # the variance of each one's ratings around their affinities
    pulls: Array  # parallel to the histories' ratings: the weight of that movie's factors in the mean


@dataclass(frozen=True)
class Lines:
    """The leading traits, turned so that they are uncorrelated and the strongest is first."""

    ends: Array  # lines × 2 × well-known movies
    centre: Array  # the average person's preferences
    directions: Array  # preferences × lines, in standard deviations among people

    def places(self, mean: Array) -> list[float]:
        """From -1 to 1: at 0.8, a person is further right than 90% of people."""
        return [math.erf(z / math.sqrt(2)) for z in (mean[:-1] - self.centre) @ self.directions]


@dataclass(frozen=True)
class PersonPrior:
    """What the choice of films alone says: base + by_count × log(n) + Σ by_movie[watched] / √n."""

    base: Array
    by_count: Array
    by_movie: Array
    variances: Array
    fewest: float  # nearly everyone in training had watched this many
    average: Array  # of the training people's prior means,
    explained: Array  # and their variance

    def given(self, histories: Ratings) -> tuple[Array, Array]:
        """The priors' means and precisions. A history shorter than most in training is believed in part."""
        watched = histories.movies.lengths.astype(np.float32)[:, None]
        counts, doubt = np.maximum(watched, 1), np.maximum(1 - watched / self.fewest, 0)
        chosen = histories.sums(np.ones_like(histories.stars), self.by_movie) / np.sqrt(counts)
        usual = self.base + self.by_count * np.log(counts)
        return chosen + usual + doubt * (self.average - usual), 1 / (self.variances + doubt * self.explained)


def own_noise(typical: float, assumed: Any, squares: Any, expected: Any) -> Any:
    """Scale the assumed noise by how far the errors passed what it expects, drawn toward the typical."""
    return (NOISE_PRIOR * typical + squares * assumed**2) / (NOISE_PRIOR + expected * assumed)


@dataclass(frozen=True)
class Traits:
    like_from: float
    thresholds: Thresholds
    factors: Array  # movies × (mean traits, 1); the 1 meets the person's bias
    biases: Array
    variances: Array  # movies × (traits, bias)
    noise: float  # the typical person's
    prior: PersonPrior
    lines: Lines

    def place(self, histories: Ratings) -> People:
        """Each person's posterior given the movies', by Newton's method. It needs no retraining."""
        priors, precisions = self.prior.given(histories)
        return self._improve(
            histories, priors, precisions, priors, np.full(len(histories), self.noise), MOST_STEPS
        )

    def forecast(self, people: People, users: Array | int, movies: Array) -> Forecast:
        """One user and a list of movies, or a list of users and a row of movies for each."""
        mean, covariance = people.means[users], people.covariances[users]
        factors = self.factors.take(movies, axis=0)
        squares = mean**2 + covariance.diagonal(axis1=-2, axis2=-1)
        squares[..., -1] = 1
        variance = np.vecdot(factors @ covariance, factors) + people.noises[users, None]
        variance += np.matvec(self.variances.take(movies, axis=0), squares)
        return self.thresholds.forecast(
            np.matvec(factors, mean) + self.biases[movies], variance, self.like_from
        )

    def rough_like_probability(self, people: People) -> Array:
        """People × movies. A logistic curve and one spread for all movies make it ten times as quick."""
        above = int(self.thresholds.levels.searchsorted(self.like_from))
        if not 0 < above < len(self.thresholds.levels):  # the data has only likes, or none
            return np.ones((len(people.means), len(self.biases)), np.float32)
        affinities = people.means @ self.factors.T
        affinities += self.biases - np.float32(self.thresholds.cuts[above - 1])
        affinities *= (0.85 / np.sqrt(people.noises + 0.08)).astype(np.float32)[:, None]
        probabilities: Array = np.tanh(affinities, out=affinities)
        probabilities *= 0.5
        probabilities += 0.500001  # never quite 0, so that it has a logarithm
        return probabilities

    def scores(self, histories: Ratings) -> Array:
        """The probability of a like, which unlike the stars is wary of a film that few have rated."""
        people, movies = self.place(histories), np.arange(histories.n_movies)
        return np.array(
            [self.forecast(people, user, movies).like_probability for user in range(len(histories))]
        )

    def sources(self, people: People, histories: Ratings, user: int, movies: Array) -> Array:
        """`movies` × one user's history: what each rating adds to that affinity through the traits."""
        span = histories.movies.span(user)
        towards = self.factors[movies, :-1] @ people.covariances[user, :-1]
        terms: Array = towards @ self.factors[histories.movies.values[span]].T * people.pulls[span]
        return terms

    def _improve(
        self, histories: Ratings, priors: Array, precisions: Array, means: Array, noises: Array, steps: int
    ) -> People:
        """One step for everyone, and more for those whom it moved far."""
        movies, users, lengths = histories.movies.values, histories.users, histories.movies.lengths
        factors, biases = self.factors.take(movies, axis=0), self.biases[movies]
        own = histories.movies.split(factors)
        before = np.concatenate(list(map(np.dot, own, means))) + biases
        assumed = noise_class(noises)
        values, weights = self.thresholds.observe(assumed[users], half_star_of(histories.stars), before)
        weights[histories.stars == SEEN] = 0

        doubts = histories.sums(weights, self.variances)
        unsure, doubts[:, -1] = doubts[:, -1].copy(), 0  # a bias is multiplied by exactly 1
        weighted = histories.movies.split(factors * weights[:, None])
        information = np.array([left.T @ right for left, right in zip(weighted, own, strict=True)])
        information.reshape(len(means), -1)[:, :: means.shape[1] + 1] += precisions + doubts
        covariances = np.linalg.inv(information)
        pulls = weights * (values - biases)
        means = np.matvec(covariances, priors * precisions + histories.sums(pulls, self.factors))
        after = np.concatenate(list(map(np.dot, own, means))) + biases

        def total(terms: Array) -> Array:
            return np.bincount(users, terms, len(means))

        unsure += (
            np.vecdot(means**2, doubts) + means.shape[1] - np.einsum("ukk,uk->u", covariances, precisions)
        )
        expected = total(weights)
        squares = total((weights * (values - after)) ** 2) + unsure * total(weights**2) / (expected + 1e-9)
        people = People(
            means, covariances, own_noise(self.noise, NOISES[assumed] ** 2, squares, expected), pulls
        )

        moved = np.flatnonzero(total((after - before) ** 2) > SETTLED**2 * lengths)
        if len(moved) and steps > 1:
            start = priors[moved], precisions[moved], means[moved], people.noises[moved]
            better = self._improve(histories.take(moved), *start, steps - 1)
            means[moved], covariances[moved], people.noises[moved] = better[:3]
            pulls[histories.movies.spans(moved)[0]] = better.pulls
        return people
