"""The multivariate Bernoulli model of Lenskiy and Makita (2017), one for each star value."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from loader.core.packed import Array
from recommender.models.numerics.blocks import Blocks
from recommender.models.numerics.products import Operator
from recommender.models.ratings import Ratings, as_stars

STARS = (1, 2, 3, 4, 5)
CORRELATED = 0.1

Votes = list[Operator]  # for each star value, users × movies: equation 1's v(u, m)


@dataclass(frozen=True, eq=False)
class Bernoulli:
    votes: Blocks[Votes]
    counts: Array  # stars × movies
    users: int

    @classmethod
    def of(cls, blocks: Blocks[Ratings]) -> Bernoulli:
        votes = blocks.map(_votes)
        return cls(votes, *votes.sum(_sizes))

    def log_joint(self, labels: Array, train: Array, test: Array) -> Array:
        """log P(m | g) P(g), as stars × test movies × genres, learned from the `train` movies."""
        shares = labels / np.maximum(labels.sum(axis=1, keepdims=True), 1) * train[:, None]  # P(g | m)
        with np.errstate(divide="ignore"):  # a genre that is on no training movie is never predicted
            log_prior = np.log(shares.sum(axis=0) / train.sum())  # equation 7
        # Equation 5's denominator is the one that makes P(u | g) sum to one over the users, as its text asks.
        denominators = self.users + self.counts @ shares
        joint: Array = self.votes.sum(_log_likelihoods, shares, denominators, test) + log_prior
        return joint


def _votes(block: Ratings) -> Votes:
    stars, bare = np.ceil(as_stars(block.stars)), replace(block, times=None)
    return [Operator.of(bare.where(stars == star).matrix()) for star in STARS]


def _sizes(votes: Votes) -> tuple[Array, int]:
    return np.array([np.diff(each.columns.indptr) for each in votes], np.float32), votes[0].rows.shape[0]


def _log_likelihoods(votes: Votes, shares: Array, denominators: Array, test: Array) -> Array:
    """These users' terms of equation 4, for each star value."""
    terms = []
    for own, denominator in zip(votes, denominators, strict=True):
        rates = 1 + own @ shares
        rates /= denominator
        log_not = np.log1p(-np.minimum(rates, 1 - 1e-6))  # a lone user's rate is 1
        terms.append(own.columns[test] @ (np.log(rates) - log_not) + np.einsum("ug->g", log_not))
    return np.stack(terms)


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
