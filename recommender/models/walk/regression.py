"""Learns the edges: each film is a ridge regression on a few others, as in EASE but with no dense inverse."""

import numpy as np
from scipy.linalg.lapack import sposv, stpttr

from loader.core.packed import Array, Ragged, starts_of
from recommender.models.numerics.products import single_threaded_blas
from recommender.models.ratings import as_stars
from recommender.models.training import Training
from recommender.models.walk.cooccurrence import Cooccurrence

FEWEST = 3  # ratings that a film needs to have edges
EXTRA_SOURCES = 20  # a film with n ratings is regressed on at most n and this many others
DROPOUT = 0.6  # a further penalty in step with a source's popularity, as if ratings went missing at random


@single_threaded_blas()
def fit_edges(training: Training) -> tuple[Ragged, Array]:
    """Each movie's targets, the strongest first, and their weights.

    No edge leads to a double. One with too few ratings for edges of its own has its original's.
    """
    ratings, original, counts = training.ratings, training.original, training.ratings.counts()
    films = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= FEWEST)]
    values = as_stars(ratings.stars) / 5 * ratings.evening_out()
    gram = Cooccurrence.of(ratings.matrix(values).T.tocsr()[films])
    del values
    source, target, weights = _edges(gram, counts[films], original[films] == films, training)

    order = np.lexsort((-weights, films[source]))
    edges = Ragged.group(films[source[order]], order, len(original))
    at, movies = edges.spans(np.where(edges.lengths, np.arange(len(original)), original))
    return Ragged.group(movies, films[target[edges.values[at]]], len(original)), weights[edges.values[at]]


def _edges(
    gram: Cooccurrence, counts: Array, is_original: Array, training: Training
) -> tuple[Array, Array, Array]:
    """Parallel arrays of each edge's source, target and weight."""
    most_sources, most_edges, penalty = (
        training.setting(f"graph.{name}") for name in ("sources", "edges", "penalty")
    )
    discounts = (gram.diagonal + np.float32(10)) ** np.float32(-0.7)
    sources, products = gram.strongest(discounts, np.minimum(counts + EXTRA_SOURCES, most_sources))
    # A film with n ratings gets at most 2n edges, as it cannot tell more apart.
    source, target, limits = sources.values, sources.rows, np.minimum(2 * counts, most_edges)
    penalties = penalty + DROPOUT * gram.diagonal
    weights = ridge_weights(gram, sources, products, penalties)
    kept = _among_strongest(source, weights * is_original[target], limits)

    # Solved again, the sources that are left take over the work of those that were cut.
    weights = np.zeros(len(kept), np.float32)
    weights[kept] = ridge_weights(
        gram, Ragged.group(target[kept], source[kept], len(counts)), products[kept], penalties / 2
    )

    # A film that is left with no edge leads to its own sources. Each is regressed on that film alone.
    stranded = (np.bincount(source, weights > 0, len(counts)) == 0)[target] & is_original[source]
    source, target = np.append(source, target[stranded]), np.append(target, source[stranded])
    weights = np.append(
        weights, products[stranded] / (gram.diagonal + np.float32(penalty))[source[len(kept) :]]
    )
    kept = _among_strongest(source, weights, limits)
    return source[kept], target[kept], weights[kept]


def ridge_weights(gram: Cooccurrence, sources: Ragged, products: Array, penalties: Array) -> Array:
    """Solves (G[S, S] + diag(penalties[S])) w = G[S, j] for each film j and its sources S."""
    weights = np.empty_like(products)
    for target, triangle in enumerate(gram.blocks(sources)):
        span = sources.span(target)
        if size := span.stop - span.start:
            block = stpttr(size, triangle)[0]
            block.flat[:: size + 1] += penalties[sources.values[span]]
            weights[span] = sposv(block, products[span], overwrite_a=True)[1]
    return weights


def _among_strongest(source: Array, weights: Array, limits: Array) -> Array:
    """Marks each source's largest positive weights, up to its limit."""
    positive = np.flatnonzero(weights > 0)
    order = positive[np.lexsort((-weights[positive], source[positive]))]
    ranks = np.arange(len(order)) - starts_of(np.bincount(source[order]))[source[order]]
    marks = np.zeros(len(weights), bool)
    marks[order[ranks < limits[source[order]]]] = True
    return marks
