"""The inner loops of mean-field variational Bayes. Users and movies take turns.

Each updates its traits and bias one after another. A user does so from their ratings. A movie's are spread
over the blocks of users, so it does the same from their sums.
"""

import numpy as np

from loader.core.packed import Array
from recommender.models.numerics.products import kernel
from recommender.models.traits.thresholds import POINTS, REACH, STEPS

CHUNK = 256  # ratings whose rows stay in the cache while they are multiplied


@kernel
def update_users(
    first: int,
    last: int,
    starts: Array,
    partners: Array,
    half_stars: Array,
    own: tuple[Array, Array, Array],
    other: tuple[Array, Array],
    prior: tuple[Array, Array],
    table: tuple[Array, Array],
    misfit: Array,
) -> None:
    """`own` is (means, variances, noise classes), with the bias last, and `other` the movies' first two.

    `misfit` gets each user's squared error, and what its noise would lead one to expect.
    """
    means, variances, noises = own
    other_means, other_variances = other
    prior_means, prior_precisions = prior
    values, precisions = table
    traits = means.shape[1] - 1
    longest = 0
    for row in range(first, last):
        longest = max(longest, starts[row + 1] - starts[row])
    factors = np.ones((traits + 1, longest | 8), np.float32)  # an odd stride keeps rows apart in the cache
    weights, errors = np.empty(longest, np.float32), np.empty(longest, np.float32)
    doubt = np.empty(traits + 1, np.float32)

    for row in range(first, last):
        start, count = starts[row], starts[row + 1] - starts[row]
        mean = means[row]
        doubt[:] = 0
        for i in range(count):
            partner = partners[start + i]
            theirs, their_doubt = other_means[partner], other_variances[partner]
            affinity = mean[traits] + theirs[traits]
            for k in range(traits):
                affinity += mean[k] * theirs[k]
            for k in range(traits):
                factors[k, i] = theirs[k]
            noise, half_star, point = noises[row], half_stars[start + i], _point(affinity)
            weight = weights[i] = precisions[noise, half_star, point]
            errors[i] = values[noise, half_star, point] - affinity
            for k in range(traits + 1):
                doubt[k] += weight * their_doubt[k]

        unsure = doubt[traits]
        doubt[traits] = 0  # a bias is multiplied by exactly 1
        for k in range(traits, -1, -1):
            factor = factors[k]
            pull = information = np.float32(0)
            for i in range(count):
                weighted = weights[i] * factor[i]
                pull += weighted * errors[i]
                information += weighted * factor[i]
            variance = 1 / (prior_precisions[k] + information + doubt[k])
            updated = variance * (prior_precisions[k] * prior_means[row, k] + pull + information * mean[k])
            change = np.float32(updated - mean[k])
            for i in range(count):
                errors[i] -= change * factor[i]
            mean[k], variances[row, k] = updated, variance
            unsure += updated**2 * doubt[k] + variance * (information + doubt[k])

        squares = total = total_squared = np.float32(0)
        for i in range(count):
            squares += (weights[i] * errors[i]) ** 2
            total += weights[i]
            total_squared += weights[i] ** 2
        misfit[row, 0], misfit[row, 1] = squares + unsure * total_squared / max(total, 1e-9), total


def n_sums(width: int) -> int:
    """For a movie with so many traits and a bias: a triangle of information, its pulls, and its doubts."""
    return width * (width + 1) // 2 + 2 * width


@kernel
def sum_for_movies(
    starts: Array,
    raters: Array,
    half_stars: Array,
    means: Array,
    users: tuple[Array, Array, Array],
    table: tuple[Array, Array],
    sums: Array,
) -> None:
    """Add up `n_sums` for each of a run of movies, whose posterior `means` these are."""
    (user_means, user_variances, noises), (values, precisions) = users, table
    width = means.shape[1]
    traits = width - 1
    # A column for each rating: the user's traits, 1 and the error, all times the root of the rating's weight.
    columns = np.zeros(((width + 4) // 4 * 4, CHUNK + 8), np.float32)
    affinities, roots = np.empty(CHUNK, np.float32), np.empty(CHUNK, np.float32)
    product = np.empty((len(columns), len(columns)), np.float32)
    for movie in range(len(means)):
        mean, own, doubt = means[movie], sums[movie], sums[movie, -width:]
        product[:] = 0
        for start in range(starts[movie], starts[movie + 1], CHUNK):
            count = min(CHUNK, starts[movie + 1] - start)
            for i in range(count):  # by itself, so that many users' rows are on their way at once
                theirs = user_means[raters[start + i]]
                for k in range(width):
                    columns[k, i] = theirs[k]
            for i in range(count):
                affinities[i] = mean[traits] + columns[traits, i]
            for k in range(traits):
                line, factor = columns[k], mean[k]
                for i in range(count):
                    affinities[i] += factor * line[i]
            for i in range(count):
                cell = noises[raters[start + i]], half_stars[start + i], _point(affinities[i])
                roots[i] = columns[traits, i] = np.sqrt(precisions[cell])
                columns[width, i] = roots[i] * (values[cell] - affinities[i])
            for i in range(count):
                their_doubt, weight = user_variances[raters[start + i]], roots[i] * roots[i]
                for k in range(traits):  # a bias is multiplied by exactly 1, so it has no doubt
                    doubt[k] += weight * their_doubt[k]
            for k in range(traits):
                line = columns[k]
                for i in range(count):
                    line[i] *= roots[i]
            _add_lower_products(columns, count, product)
        for k in range(width + 1):
            for j in range(min(k + 1, width)):
                own[k * (k + 1) // 2 + j] = product[k, j]


@kernel
def _add_lower_products(lines: Array, count: int, product: Array) -> None:
    """Add lines[:, :count] times its transpose, for the lower triangle, in tiles that fit the registers."""
    for k in range(0, len(lines), 4):
        a, b, c, d = lines[k], lines[k + 1], lines[k + 2], lines[k + 3]
        for j in range(0, k + 4, 2):
            p, q = lines[j], lines[j + 1]
            ap = aq = bp = bq = cp = cq = dp = dq = np.float32(0)
            for i in range(count):
                ap, aq, bp, bq = ap + a[i] * p[i], aq + a[i] * q[i], bp + b[i] * p[i], bq + b[i] * q[i]
                cp, cq, dp, dq = cp + c[i] * p[i], cq + c[i] * q[i], dp + d[i] * p[i], dq + d[i] * q[i]
            for at, sums in enumerate(((ap, aq), (bp, bq), (cp, cq), (dp, dq))):
                product[k + at, j] += sums[0]
                product[k + at, j + 1] += sums[1]


@kernel
def update_movies(sums: Array, means: Array, variances: Array, prior: tuple[Array, Array]) -> None:
    (prior_means, prior_precisions), width = prior, means.shape[1]
    for movie in range(len(means)):
        own, mean = sums[movie], means[movie]
        pulls, doubt = own[-2 * width : -width].copy(), own[-width:]
        for k in range(width - 1, -1, -1):
            line = own[k * (k + 1) // 2 :]
            variance = 1 / (prior_precisions[k] + line[k] + doubt[k])
            updated = variance * (prior_precisions[k] * prior_means[movie, k] + pulls[k] + line[k] * mean[k])
            for j in range(k):
                pulls[j] -= (updated - mean[k]) * line[j]
            mean[k], variances[movie, k] = updated, variance


@kernel
def _point(affinity: float) -> int:
    """Its place in the table of `Thresholds`."""
    return min(max(int((affinity + REACH) * STEPS + 0.5), 0), POINTS - 1)
