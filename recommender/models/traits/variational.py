"""Learning the traits: variational Bayes for the posteriors, empirical Bayes for the priors and the noise."""

from __future__ import annotations

from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from loader.core.errors import ReelgraphError
from loader.core.packed import Array
from recommender.models.description import Description
from recommender.models.numerics.blocks import Blocks
from recommender.models.numerics.products import Operator, Rows, Tall, single_threaded_blas
from recommender.models.numerics.solvers import leading_components
from recommender.models.ratings import Ratings
from recommender.models.traits.lines import Lines
from recommender.models.traits.priors import Prior, ridge
from recommender.models.traits.sides import Beliefs, Shared, UserBeliefs, Users, updated_movies
from recommender.models.traits.thresholds import Thresholds, half_star_of
from recommender.models.traits.users import UserPrior

COMPONENTS = 120  # of who rated what, as features for both priors
CONSTANT = 3.0  # as a feature; larger than the others, so it is penalised less
USUAL = 4.0  # about the usual log count, which centres that feature
NOISE = 0.5  # every user's, to start with


class Fit(NamedTuple):
    means: Array  # movies × (traits, bias)
    variances: Array
    noise: float
    prior: UserPrior
    lines: Lines


def with_stars(block: Ratings) -> Ratings:
    """Only the ratings, and the users who have any."""
    rated = replace(block, times=None).rated()
    return rated if rated.movies.lengths.all() else rated.take(np.flatnonzero(rated.movies.lengths))


@single_threaded_blas()
def infer(
    blocks: Blocks[Ratings],
    description: Description | None,
    thresholds: Thresholds,
    seed: int,
    traits: int,
    sweeps: int,
) -> Fit:
    """`blocks` are as `with_stars` gives them."""
    rng, table = np.random.default_rng(seed), (thresholds.values, thresholds.precisions)
    watched, counts = np.concatenate([*blocks.gather(_lengths)]), blocks.sum(Ratings.counts)
    by_movie, user_features, movie_features = _who_rated_what(blocks, len(watched), counts, rng)
    makers, described = None, movie_features[:, :0]
    if description:
        makers = Operator.of(description.links) if description.links.shape[1] else None
        described = np.hstack([description.numbers, description.eras(), description.topics])

    beliefs, movies = _starting_point(blocks, counts, traits, rng)
    users = blocks.joined(Rows.joined, _half_stars).map(Users.of, user_features)
    spread = np.append(np.full(traits, 0.5 / max(traits, 1) ** 0.5), 0.2).astype(np.float32)
    shared = Shared(np.zeros((movie_features.shape[1], traits + 1), np.float32), spread, NOISE)
    prior = Prior.flat(np.hstack([movie_features, described]), makers, spread)
    for _ in range(sweeps):
        beliefs = users.map(Users.updated, beliefs, shared, movies, table)
        gram, targets, noises, share = users.sum(Users.evidence, beliefs, shared)
        shared = shared._replace(weights=ridge(gram, targets), noise=float(noises / share))
        shared = shared._replace(variances=users.sum(Users.spread, beliefs, shared) / len(watched))
        movies = updated_movies(users, beliefs, shared.noise, table, movies.means, prior)
        prior.learn(*movies)
    movies = updated_movies(users, beliefs, shared.noise, table, movies.means, prior)
    _place_unrated(movies, prior, counts == 0, np.hstack([movie_features[:, :1], described]))

    weights = shared.weights
    if not all(np.isfinite(part).all() for part in (*movies, weights, shared.noise)):
        raise ReelgraphError("The trait model's fit is not finite, so the previous model stays in use.")
    moments = (each / len(watched) for each in users.sum(_moments, beliefs, shared))
    average, squares, centre, products = moments
    user_prior = UserPrior(
        base=CONSTANT * weights[0] - USUAL * weights[1],
        by_count=weights[1],
        by_movie=by_movie @ weights[2:],
        variances=shared.variances,
        fewest=max(float(np.quantile(watched, 0.2)), 1),
        average=average.astype(np.float32),
        explained=np.maximum(squares - average**2, 0).astype(np.float32),
    )
    lines = Lines.fit(
        centre.astype(np.float32), products - np.outer(centre, centre), movies.means[:, :-1], counts
    )
    return Fit(*movies, shared.noise, user_prior, lines)


def _lengths(block: Ratings) -> Array:
    return block.movies.lengths


def _half_stars(block: Ratings) -> Rows:
    return Rows(block.movies, half_star_of(block.stars), block.n_movies)


def _moments(users: Users, beliefs: UserBeliefs, shared: Shared) -> tuple[Array, Array, Array, Array]:
    """The sums of the prior means and their squares, and of the preferences and their products."""
    priors, preferences = users.prior(shared).means.astype(float), beliefs.means[:, :-1].astype(float)
    return priors.sum(axis=0), (priors**2).sum(axis=0), preferences.sum(axis=0), preferences.T @ preferences


def _who_rated_what(
    blocks: Blocks[Ratings], n_users: int, counts: Array, rng: np.random.Generator
) -> tuple[Array, Blocks[Array], Array]:
    """What each watched movie adds to a user's features, then the users' features and the movies'."""
    counts = np.maximum(counts, 1).astype(np.float32)
    scaled = Tall.of(blocks, len(counts), _scaled, counts)
    values, right = leading_components(scaled, COMPONENTS, rng, rounds=3)
    movies = right * values
    movies /= np.sqrt(np.linalg.norm(movies, axis=1, keepdims=True) + 1e-9)
    to_users, to_movies = (
        0.2 / np.sqrt(square) for square in (np.mean(values**2) / n_users, np.mean(movies**2))
    )
    by_movie = right / np.sqrt(counts)[:, None] * to_users
    return (
        by_movie,
        scaled.shares.map(_user_features, right * to_users),
        _features(counts, movies * to_movies),
    )


def _scaled(block: Ratings, counts: Array) -> Rows:
    """So that heavy users and blockbusters do not drown the rest."""
    watched = block.movies.lengths.astype(np.float32)
    return Rows(block.movies, 1 / np.sqrt(watched[block.users] * counts[block.movies.values]), len(counts))


def _user_features(scaled: Rows, right: Array) -> Array:
    return _features(scaled.pattern.lengths.astype(np.float32), scaled @ right)


def _features(counts: Array, components: Array) -> Array:
    return np.column_stack([np.full_like(counts, CONSTANT), np.log(counts) - USUAL, components])


def _place_unrated(movies: Beliefs, of_rated: Prior, unrated: Array, features: Array) -> None:
    """Nobody knows yet who will watch these, so they get a wider prior, learned from the graph alone."""
    prior = Prior.flat(features, of_rated.makers, of_rated.variances + of_rated.means.var(axis=0))
    for _ in range(3 * unrated.any()):
        movies.means[unrated], movies.variances[unrated] = prior.means[unrated], prior.variances
        prior.learn(*movies)
    movies.means[unrated], movies.variances[unrated] = prior.means[unrated], prior.variances


def _starting_point(
    blocks: Blocks[Ratings], counts: Array, traits: int, rng: np.random.Generator
) -> tuple[Blocks[UserBeliefs], Beliefs]:
    """Shrunken mean ratings for the biases, and an SVD of what they leave for the traits."""
    movies, (sums, squares) = np.zeros((len(counts), traits + 1), np.float32), blocks.sum(_star_sums)
    mean = sums.sum() / counts.sum()
    deviation = max(max(squares / counts.sum() - mean**2, 0) ** 0.5, 1e-3)
    movies[:, -1] = (sums - mean * counts) / deviation / (counts + 5)
    left = blocks.map(_residuals, (mean / deviation + movies[:, -1]).astype(np.float32), float(deviation))
    start = leading_components(Tall.of(left, len(counts), itemgetter(0)), traits, rng).right
    start /= np.maximum(counts, 1)[:, None] ** 0.25
    movies[:, : start.shape[1]] = 0.2 * start / np.sqrt(counts @ start**2 / counts.sum())
    users = left.joined(np.concatenate, itemgetter(1)).map(_from_biases, traits)
    return users, Beliefs(movies, np.zeros_like(movies))


def _star_sums(block: Ratings) -> tuple[Array, float]:
    return block.counts(block.stars), float(np.square(block.stars).sum(dtype=float))


def _residuals(block: Ratings, expected: Array, deviation: float) -> tuple[Rows, Array]:
    """In standard deviations: what the movies' and the users' biases leave, and the users' biases."""
    left = block.stars / deviation - expected[block.movies.values]
    biases = (np.bincount(block.users, left, len(block)) / (block.movies.lengths + 5)).astype(np.float32)
    return Rows(block.movies, left - biases[block.users], block.n_movies), biases


def _from_biases(biases: Array, traits: int) -> UserBeliefs:
    means = np.pad(biases[:, None], [(0, 0), (traits, 0)])
    return UserBeliefs(means, np.zeros_like(means), np.full(len(means), NOISE))
