"""Ridge regression from who rated a movie to its genres, with calibrated probabilities."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from loader.core.packed import Array
from recommender.models.numerics.products import Rows, Tall, single_threaded_blas
from recommender.models.numerics.solvers import conjugate_gradient
from recommender.models.ratings import Ratings, as_stars
from recommender.models.training import Training

MOST_RATERS = 1000  # raters of one movie; more would cost time and say nothing new of its genre
GOLDEN = (5**0.5 - 1) / 2  # the fractional parts of its multiples spread evenly from 0 to 1
RECEPTION = 0.2  # the weight of being rated as often and as well, beside being rated by the same people
HELD_BACK = 0.2  # the share of the training movies that the probabilities are calibrated on
PRIOR = np.array([-4.0, 8, 0, 0, 0, 0, 0])  # the calibration with no evidence: a score of a half is even odds


@dataclass(frozen=True, eq=False)
class Ridge:
    audiences: Tall  # users × movies; each column has unit length
    reception: Array  # movies × bumps on a grid of log count and mean stars
    counts: Array
    penalty: float

    @classmethod
    def fit(cls, training: Training) -> Ridge:
        blocks, counts = training.blocks, np.maximum(training.totals.counts, 1)
        above_mean = blocks.sum(_above_users_means) / (counts + 1)
        reception = np.einsum("ma,mb->mab", _bumps(np.log(counts)), _bumps(2 * above_mean)).reshape(
            len(counts), -1
        )
        sample = blocks.map(_sample, blocks.offsets(len), MOST_RATERS / counts)
        lengths = np.sqrt(np.maximum(sample.sum(Ratings.counts), 1), dtype=np.float32)
        audiences = Tall.of(sample, len(counts), _unit_columns, lengths)
        return cls(
            audiences,
            (RECEPTION**0.5 * reception).astype(np.float32),
            counts,
            training.setting("genres.penalty"),
        )

    @single_threaded_blas()
    def probabilities(self, labels: Array, train: Array, rng: np.random.Generator) -> Array:
        """Folds × movies × genres. Each row of `train` marks the movies that one fold learns from."""
        held_back = train & (rng.random(train.shape) < HELD_BACK)
        final, trial = np.split(self.scores(labels, np.concatenate([train, train & ~held_back])), 2)
        for fold, held in enumerate(held_back):
            rates = (labels[train[fold]].sum(axis=0) + 0.5) / (train[fold].sum() + 1)
            weights = _logistic(_features(trial[fold, held], self.counts[held], rates), labels[held])
            final[fold] = expit(_features(final[fold], self.counts, rates) @ weights)
        return final

    def scores(self, labels: Array, train: Array) -> Array:
        """Each fold's ridge fit of the centred labels, with the means added back.

        The dual form is solved iteratively, so the movies × movies kernel is never built.
        """
        movies, genres = labels.shape
        means = (train @ labels / np.maximum(train.sum(axis=1, keepdims=True), 1)).astype(np.float32)
        mask = np.repeat(train.T, genres, axis=1).astype(np.float32)
        targets = mask * (labels[:, None] - means).reshape(movies, -1)
        # Reception has few dimensions and large eigenvalues, so each fold inverts it exactly (Woodbury).
        reception, unit = self.reception, np.eye(self.reception.shape[1], dtype=np.float32)
        inverses = np.linalg.inv(
            [reception[own].T @ reception[own] + (1 + self.penalty) * unit for own in train]
        )

        def precondition(residual: Array) -> Array:
            by_fold = np.split(reception.T @ residual, len(train), axis=1)
            eased: Array = residual - mask * (reception @ np.hstack(list(inverses @ by_fold)))
            return eased

        duals = conjugate_gradient(
            lambda x: mask * self._kernel(x) + self.penalty * x, targets, 0.05, precondition
        )
        scores: Array = self._kernel(duals).reshape(movies, -1, genres) + means
        return scores.transpose(1, 0, 2)

    def _kernel(self, columns: Array) -> Array:
        product: Array = self.audiences.gram_times(columns)
        product += self.reception @ (self.reception.T @ columns)
        return product


def _above_users_means(block: Ratings) -> Array:
    stars = as_stars(block.stars)
    means = np.bincount(block.users, stars, len(block)) / np.maximum(block.movies.lengths, 1)
    return block.counts(stars - means[block.users])


def _sample(block: Ratings, first_user: int, shares: Array) -> Ratings:
    """The same users are sampled for every movie, so that two samples overlap as their audiences do."""
    places = (first_user + np.arange(len(block))) * GOLDEN % 1
    return replace(block, times=None).where(places[block.users] < shares[block.movies.values])


def _unit_columns(sample: Ratings, lengths: Array) -> Rows:
    return Rows(sample.movies, 1 / lengths[sample.movies.values], sample.n_movies)


def _bumps(values: Array) -> Array:
    """Unit vectors whose inner products are about exp(-distance² / 2)."""
    bumps = np.exp(-((values[:, None] - np.arange(np.floor(values.min()), values.max() + 1)) ** 2))
    unit: Array = bumps / np.linalg.norm(bumps, axis=1, keepdims=True)
    return unit


def _features(scores: Array, counts: Array, rates: Array) -> Array:
    """What a probability depends on: the score, how few rated the movie, and how common the genre is.

    All genres share the weights, since a rare one has too few movies to calibrate alone.
    """
    few, base = counts[:, None] ** -0.5, logit(rates)
    terms = (1, scores, np.sqrt(np.maximum(scores, 0) + 0.01), few, few * scores, base, few * base)
    return np.stack(np.broadcast_arrays(*terms), axis=-1, dtype=np.float32)


def _logistic(features: Array, outcomes: Array) -> Array:
    """Logistic regression by Newton's method, drawn weakly toward PRIOR."""
    x, y = features.reshape(-1, len(PRIOR)).astype(np.float64), outcomes.ravel()
    weights = PRIOR.copy()
    for _ in range(12):
        p = expit(x @ weights)
        # The floor on the curvature keeps a step from overshooting where the data can be separated.
        curvature = (x.T * np.maximum(p * (1 - p), 0.005)) @ x + 0.2 * np.eye(len(PRIOR))
        weights += np.linalg.solve(curvature, x.T @ (y - p) - 0.2 * (weights - PRIOR))
    return weights
