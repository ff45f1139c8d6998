"""The fitted movies, and anyone's place among them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from loader.packed import Array
from recommender.models.ratings import SEEN, Ratings
from recommender.models.traits.thresholds import NOISES, Forecast, Thresholds, half_star_of, noise_class

NOISE_PRIOR = 30  # the typical noise counts as this many of a person's own ratings
SETTLED = 0.5  # Newton's method converges quadratically, so after a step this short the next is negligible


class Person(NamedTuple):
    """A posterior over the preferences and, last, the bias."""

    mean: Array
    covariance: Array
    noise: float  # the variance of this person's ratings around their affinities
    movies: Array  # those rated,
    pulls: Array  # and the weight of each one's factors in the mean


@dataclass(frozen=True)
class Lines:
    """The leading traits, turned so that they are uncorrelated and the strongest is first."""

    ends: Array  # lines × 2 × well-known movies
    centre: Array  # the average person's preferences
    directions: Array  # preferences × lines, in standard deviations among people

    def places(self, person: Person) -> list[float]:
        """From -1 to 1: at 0.8, a person is further right than 90% of people."""
        return [math.erf(z / math.sqrt(2)) for z in (person.mean[:-1] - self.centre) @ self.directions]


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

    def given(self, watched: Array) -> tuple[Array, Array]:
        """The prior's means and precisions. A history shorter than any in training is believed in part."""
        count = max(len(watched), 1)
        doubt = max(0, 1 - len(watched) / self.fewest)
        chosen = np.full(len(watched), count**-0.5, np.float32) @ self.by_movie.take(watched, 0)
        usual = self.base + self.by_count * math.log(count)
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

    def place(self, movies: Array, stars: Array) -> Person:
        """One person's posterior given the movies', by Newton's method. It needs no retraining."""
        prior, precisions = self.prior.given(movies)
        rated = stars > SEEN
        movies, half_stars = movies[rated], half_star_of(stars[rated])
        factors, biases, doubts = (
            self.factors.take(movies, 0),
            self.biases[movies],
            self.variances.take(movies, 0),
        )
        mean, noise = prior, self.noise
        affinities = factors @ mean + biases
        for _ in range(8):
            assumed = noise_class(noise)
            values, weights = self.thresholds.observe(assumed, half_stars, affinities)
            doubt = weights @ doubts
            unsure, doubt[-1] = float(doubt[-1]), 0  # a bias is multiplied by exactly 1
            precision = (factors.T * weights) @ factors
            precision.ravel()[:: len(mean) + 1] += precisions + doubt
            covariance = np.linalg.inv(precision)
            pulls = weights * (values - biases)
            mean = covariance @ (prior * precisions + pulls @ factors)
            before, affinities = affinities, factors @ mean + biases

            unsure += float(mean**2 @ doubt + len(mean) - covariance.diagonal() @ precisions)
            errors, total, step = weights * (values - affinities), float(weights.sum()), affinities - before
            squares = float(errors @ errors) + unsure * float(weights @ weights) / max(total, 1e-9)
            noise = own_noise(self.noise, float(NOISES[assumed]) ** 2, squares, total)
            if step @ step <= SETTLED**2 * len(step):
                break
        return Person(mean, covariance, noise, movies, pulls)

    def people(self, histories: Ratings) -> list[Person]:
        spans = map(histories.movies.span, range(len(histories)))
        return [self.place(histories.movies.values[span], histories.stars[span]) for span in spans]

    def forecast(self, person: Person, movies: Array | slice) -> Forecast:
        factors = self.factors[movies]
        squares = person.mean**2 + person.covariance.diagonal()
        squares[-1] = 1
        variance = np.vecdot(factors @ person.covariance, factors) + self.variances[movies] @ squares
        affinity = factors @ person.mean + self.biases[movies]
        return self.thresholds.forecast(affinity, variance + person.noise, self.like_from)

    def rough_like_probability(self, people: Sequence[Person]) -> Array:
        """People × movies. A logistic curve and one spread for all movies make it ten times as quick."""
        above = int(self.thresholds.levels.searchsorted(self.like_from))
        if not 0 < above < len(self.thresholds.levels):  # the data has only likes, or none
            return np.ones((len(people), len(self.biases)), np.float32)
        affinities = np.array([person.mean for person in people]) @ self.factors.T
        affinities += self.biases - np.float32(self.thresholds.cuts[above - 1])
        affinities *= np.array([[0.85 / math.sqrt(person.noise + 0.08)] for person in people], np.float32)
        probabilities: Array = np.tanh(affinities, out=affinities)
        probabilities *= 0.5
        probabilities += 0.5
        return probabilities

    def scores(self, histories: Ratings) -> Array:
        """The probability of a like, which unlike the stars is wary of a film that few have rated."""
        return np.array(
            [self.forecast(person, slice(None)).like_probability for person in self.people(histories)]
        )

    def sources(self, person: Person, movies: Array) -> Array:
        """`movies` × the person's rated movies: what each rating adds to that affinity through the traits."""
        towards = self.factors[movies, :-1] @ person.covariance[:-1]
        terms: Array = towards @ self.factors[person.movies].T * person.pulls
        return terms
