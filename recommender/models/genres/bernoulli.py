"""The multivariate Bernoulli model of Lenskiy and Makita (2017), one for each star value."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from loader.core.packed import Array
from recommender.models.numerics.products import Operator
from recommender.models.ratings import Ratings, as_stars

STARS = (1, 2, 3, 4, 5)
CORRELATED = 0.1


@dataclass(frozen=True)
class Bernoulli:
    votes: tuple[Operator, ...]  # for each star value, users × movies: equation 1's v(u, m)

    @classmethod
    def of(cls, ratings: Ratings) -> Bernoulli:
        stars = np.ceil(as_stars(ratings.stars))
        return cls(tuple(Operator.of(ratings.where(stars == star).matrix()) for star in STARS))

    def log_joint(self, labels: Array, train: Array, test: Array) -> Array:
        """log P(m | g) P(g), as stars × test movies × genres, learned from the `train` movies."""
        shares = labels / np.maximum(labels.sum(axis=1, keepdims=True), 1) * train[:, None]  # P(g | m)
        with np.errstate(divide="ignore"):  # a genre that is on no training movie is never predicted
            log_prior = np.log(shares.sum(axis=0) / train.sum())  # equation 7
        return np.stack([_log_likelihood(votes, shares, test) + log_prior for votes in self.votes])


def _log_likelihood(votes: Operator, shares: Array, test: Array) -> Array:
    # Equation 5, with the denominator that makes P(u | g) sum to one over the users, as its text asks.
    rates = 1 + votes @ shares
    rates /= np.einsum("ug->g", rates)
    log_not = np.log1p(-np.minimum(rates, 1 - 1e-6))  # a lone user's rate is 1
    likelihood: Array = votes.columns[test] @ (np.log(rates) - log_not) + np.einsum("ug->g", log_not)
    return likelihood  # equation 4


def combine(log_joint: Array) -> Array:
    """Equation 9: the five log posteriors summed, as probabilities."""
    probabilities: Array = softmax(log_joint.sum(axis=0), axis=1)
    return probabilities


def correlations(labels: Array) -> Array:
    """Pearson's, between the genres' indicator columns. A genre on every movie or none has 0."""
    centred = labels - labels.mean(axis=0)
    unit = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-9)
    matrix: Array = unit.T @ unit
    return matrix
