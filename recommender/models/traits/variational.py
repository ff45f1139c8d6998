"""Learning the traits: variational Bayes for the posteriors, empirical Bayes for the priors and the noise."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from loader.core.errors import ReelgraphError
from loader.core.packed import Array
from recommender.models.description import Description
from recommender.models.numerics.products import Operator, by_rows, single_threaded_blas
from recommender.models.numerics.solvers import leading_components
from recommender.models.numerics.sparse import Sparse
from recommender.models.ratings import Ratings
from recommender.models.traits.lines import Lines
from recommender.models.traits.priors import Prior
from recommender.models.traits.sweep import update
from recommender.models.traits.thresholds import NOISES, Thresholds, half_star_of, noise_class
from recommender.models.traits.users import UserPrior, own_noise

COMPONENTS = 120  # of who rated what, as features for both priors
CONSTANT = 3.0  # as a feature; larger than the others, so it is penalised less
USUAL = 4.0  # about the usual log count, which centres that feature


class Fit(NamedTuple):
    means: Array  # movies × (traits, bias)
    variances: Array
    noise: float
    prior: UserPrior
    lines: Lines


class _Side:
    """Users or movies: their ratings by row, their posteriors, and their prior."""

    def __init__(self, half_stars: Sparse, means: Array, prior: Prior) -> None:
        self.ratings = half_stars.indptr, half_stars.indices, half_stars.data
        self.means, self.variances = means, np.zeros_like(means)
        self.noises = np.zeros(len(means), np.int64)
        self.prior = prior

    def update(self, other: _Side, thresholds: Thresholds) -> Array:
        misfit = np.empty((len(self.means), 2), np.float32)
        own, theirs = ((side.means, side.variances, side.noises) for side in (self, other))
        prior, table = (
            (self.prior.means, 1 / self.prior.variances),
            (thresholds.values, thresholds.precisions),
        )
        by_rows(update, *self.ratings, own, theirs, prior, table, misfit)
        return misfit.T


@single_threaded_blas()
def infer(
    ratings: Ratings,
    description: Description | None,
    thresholds: Thresholds,
    seed: int,
    traits: int,
    sweeps: int,
) -> Fit:
    rng = np.random.default_rng(seed)
    watched, counts = ratings.movies.lengths, ratings.counts()
    by_movie, user_features, movie_features = _who_rated_what(ratings, rng)
    makers, described = None, movie_features[:, :0]
    if description:
        makers = Operator.of(description.links) if description.links.shape[1] else None
        described = np.hstack([description.numbers, description.eras(), description.topics])

    half_stars = ratings.matrix(half_star_of(ratings.stars))
    user_means, movie_means = _starting_point(ratings, traits, rng)
    spread = np.append(np.full(traits, 0.5 / max(traits, 1) ** 0.5), 0.2)
    users = _Side(half_stars, user_means, Prior.flat(user_features, None, spread))
    movies = _Side(
        half_stars.T.tocsr(), movie_means, Prior.flat(np.hstack([movie_features, described]), makers, spread)
    )
    noise = 0.5
    users.noises[:] = noise_class(noise)
    for _ in range(sweeps):
        own = own_noise(noise, NOISES[users.noises] ** 2, *users.update(movies, thresholds))
        noise = float(np.average(own, weights=watched**0.5))
        # Only half way to their own: otherwise the most predictable users shape the traits for everyone.
        users.noises = noise_class(np.sqrt(own * noise))
        users.prior.learn(users.means, users.variances)
        movies.update(users, thresholds)
        movies.prior.learn(movies.means, movies.variances)
    movies.update(users, thresholds)
    _place_unrated(movies, counts == 0, np.hstack([movie_features[:, :1], described]))

    weights = users.prior.weights
    if not all(np.isfinite(part).all() for part in (movies.means, movies.variances, weights, noise)):
        raise ReelgraphError("The trait model's fit is not finite, so the previous model stays in use.")
    prior = UserPrior(
        base=CONSTANT * weights[0] - USUAL * weights[1],
        by_count=weights[1],
        by_movie=by_movie @ weights[2:],
        variances=users.prior.variances,
        fewest=max(float(np.quantile(watched, 0.2)), 1),
        average=users.prior.means.mean(axis=0),
        explained=users.prior.means.var(axis=0),
    )
    lines = Lines.fit(users.means[:, :-1], movies.means[:, :-1], counts)
    return Fit(movies.means, movies.variances, noise, prior, lines)


def _who_rated_what(ratings: Ratings, rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """What each watched movie adds to a user's features, then the users' features and the movies'."""
    watched, counts = (
        np.maximum(n, 1).astype(np.float32) for n in (ratings.movies.lengths, ratings.counts())
    )
    # Scaled so that heavy users and blockbusters do not drown the rest.
    scaled = ratings.matrix(1 / np.sqrt(watched[ratings.users] * counts[ratings.movies.values]))
    left, values, right = leading_components(Operator.of(scaled), COMPONENTS, rng, rounds=3)
    users, movies = left * values, right * values
    movies /= np.sqrt(np.linalg.norm(movies, axis=1, keepdims=True) + 1e-9)
    to_users, to_movies = (0.2 / np.sqrt(np.mean(side**2)) for side in (users, movies))

    def features(count: Array, components: Array) -> Array:
        return np.column_stack([np.full_like(count, CONSTANT), np.log(count) - USUAL, components])

    by_movie = right / np.sqrt(counts)[:, None] * to_users
    return by_movie, features(watched, users * to_users), features(counts, movies * to_movies)


def _place_unrated(movies: _Side, unrated: Array, features: Array) -> None:
    """Nobody knows yet who will watch these, so they get a wider prior, learned from the graph alone."""
    prior = Prior.flat(features, movies.prior.makers, movies.prior.variances + movies.prior.means.var(axis=0))
    for _ in range(3 * unrated.any()):
        movies.means[unrated], movies.variances[unrated] = prior.means[unrated], prior.variances
        prior.learn(movies.means, movies.variances)
    movies.means[unrated], movies.variances[unrated] = prior.means[unrated], prior.variances


def _starting_point(ratings: Ratings, traits: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Shrunken mean ratings for the biases, and an SVD of what they leave for the traits."""
    users, movies = (np.zeros((rows, traits + 1), np.float32) for rows in (len(ratings), ratings.n_movies))
    counts = ratings.counts()
    left = (ratings.stars - ratings.stars.mean()) / max(ratings.stars.std(), 1e-3)
    movies[:, -1] = ratings.counts(left) / (counts + 5)
    left -= movies[ratings.movies.values, -1]
    users[:, -1] = np.bincount(ratings.users, left, len(ratings)) / (ratings.movies.lengths + 5)
    left -= users[ratings.users, -1]
    start = leading_components(Operator.of(ratings.matrix(left)), traits, rng).right
    start /= np.maximum(counts, 1)[:, None] ** 0.25
    movies[:, : start.shape[1]] = 0.2 * start / np.sqrt(counts @ start**2 / counts.sum())
    return users, movies
