"""The two sides of a sweep. The users' posteriors stay with their ratings; the movies' go to every share."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from loader.core.packed import Array
from recommender.models.numerics.blocks import Blocks, total
from recommender.models.numerics.products import Rows, by_rows
from recommender.models.numerics.sparse import sparse
from recommender.models.traits.priors import Prior
from recommender.models.traits.sweep import n_sums, sum_for_movies, update_movies, update_users
from recommender.models.traits.thresholds import NOISES, noise_class
from recommender.models.traits.users import own_noise

ROOM = 2**18  # sums in one run of movies

Table = tuple[Array, Array]  # the values and precisions of `Thresholds`


class Beliefs(NamedTuple):
    """The posteriors of some rows' traits and, last, their bias."""

    means: Array
    variances: Array


class UserBeliefs(NamedTuple):
    means: Array
    variances: Array
    noises: Array  # the variance of each one's ratings

    def noise_classes(self, typical: float) -> Array:
        """Only half way to their own: otherwise the most predictable users shape the traits for everyone."""
        return noise_class(np.sqrt(self.noises * typical))


class Shared(NamedTuple):
    """What all users have in common: their prior's weights and variances, and the typical noise."""

    weights: Array
    variances: Array
    noise: float


class Users(NamedTuple):
    """A share of them."""

    by_user: Rows  # of half stars
    by_movie: Rows
    features: Array

    @classmethod
    def of(cls, half_stars: Rows, features: Array) -> Users:
        by_movie = sparse(half_stars.pattern, half_stars.width, half_stars.values).T.tocsr()
        return cls(half_stars, Rows.of(by_movie), features)

    def prior(self, shared: Shared) -> Prior:
        return Prior(self.features, None, shared.weights, self.features @ shared.weights, shared.variances)

    def updated(self, old: UserBeliefs, shared: Shared, movies: Beliefs, table: Table) -> UserBeliefs:
        own = old.means.copy(), np.empty_like(old.means), old.noise_classes(shared.noise)
        prior, misfit = (
            (self.prior(shared).means, 1 / shared.variances),
            np.empty((len(old.means), 2), np.float32),
        )
        pattern, half_stars = self.by_user.pattern, self.by_user.values
        by_rows(
            update_users, pattern.starts, pattern.values, half_stars, own, tuple(movies), prior, table, misfit
        )
        return UserBeliefs(*own[:2], own_noise(shared.noise, NOISES[own[2]] ** 2, *misfit.T))

    def evidence(self, beliefs: UserBeliefs, shared: Shared) -> tuple[Array, Array, float, float]:
        """Their terms of the prior's equations, and of the weighted mean of the noise."""
        weights = self.by_user.pattern.lengths**0.5
        return *self.prior(shared).equations(*beliefs[:2]), float(weights @ beliefs.noises), weights.sum()

    def spread(self, beliefs: UserBeliefs, shared: Shared) -> Array:
        return self.prior(shared).spread(*beliefs[:2])


class _Run(NamedTuple):
    first: int
    means: Array
    prior: tuple[Array, Array]  # its means and precisions


def updated_movies(
    users: Blocks[Users], beliefs: Blocks[UserBeliefs], noise: float, table: Table, means: Array, prior: Prior
) -> Beliefs:
    step = 1 + ROOM * users.engine.grain // n_sums(means.shape[1])
    runs = [
        _Run(at, means[at : at + step], (prior.means[at : at + step], 1 / prior.variances))
        for at in range(0, len(means), step)
    ]
    solved = users.solved(_sums, _solved, runs, beliefs.map(_for_movies, noise, table))
    return Beliefs(*map(np.concatenate, zip(*solved, strict=True)))


def _for_movies(beliefs: UserBeliefs, noise: float, table: Table) -> tuple[tuple[Array, Array, Array], Table]:
    return (beliefs.means, beliefs.variances, beliefs.noise_classes(noise)), table


def _sums(users: Users, given: tuple[tuple[Array, Array, Array], Table], run: _Run) -> Array:
    sums = np.zeros((len(run.means), n_sums(run.means.shape[1])), np.float32)
    raters, starts = users.by_movie.pattern.values, users.by_movie.pattern.starts[run.first :]
    sum_for_movies(starts, raters, users.by_movie.values, run.means, *given, sums)
    return sums


def _solved(parts: list[Array], run: _Run) -> Beliefs:
    beliefs = Beliefs(run.means.copy(), np.empty_like(run.means))
    update_movies(total(parts), *beliefs, run.prior)
    return beliefs
