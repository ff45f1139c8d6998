"""Learns the edges: each film is a ridge regression on a few others, as in EASE but with no dense inverse."""

from functools import partial

import numpy as np

from loader.core.packed import Array, Ragged, starts_of
from recommender.models.numerics.blocks import Blocks
from recommender.models.numerics.products import single_threaded_blas
from recommender.models.numerics.sparse import Sparse
from recommender.models.ratings import Ratings, Weighing, as_stars, squares
from recommender.models.training import Training
from recommender.models.walk.cooccurrence import Cooccurrence, ridge_weights, strongest

FEWEST = 3  # ratings that a film needs to have edges
EXTRA_SOURCES = 20  # a film with n ratings is regressed on at most n and this many others
DROPOUT = 0.6  # a further penalty in step with a source's popularity, as if ratings went missing at random


@single_threaded_blas()
def fit_edges(training: Training) -> tuple[Ragged, Array]:
    """Each movie's targets, the strongest first, and their weights.

    No edge leads to a double. One with too few ratings for edges of its own has its original's.
    """
    blocks, original, counts = training.blocks, training.original, training.totals.counts
    films = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= FEWEST)]
    values = partial(_values, training.totals.lengths)
    diagonal = blocks.sum(squares, values)[films].astype(np.float32)
    gram = blocks.joined(Cooccurrence.joined, _by_film, values, films)
    source, target, weights = _edges(gram, diagonal, counts[films], original[films] == films, training)

    order = np.lexsort((-weights, films[source]))
    edges = Ragged.group(films[source[order]], order, len(original))
    at, movies = edges.spans(np.where(edges.lengths, np.arange(len(original)), original))
    return Ragged.group(movies, films[target[edges.values[at]]], len(original)), weights[edges.values[at]]


def _edges(
    gram: Blocks[Cooccurrence], diagonal: Array, counts: Array, is_original: Array, training: Training
) -> tuple[Array, Array, Array]:
    """Parallel arrays of each edge's source, target and weight."""
    most_sources, most_edges, penalty = (
        training.setting(f"graph.{name}") for name in ("sources", "edges", "penalty")
    )
    discounts = (diagonal + np.float32(10)) ** np.float32(-0.7)
    sources, products = strongest(gram, discounts, np.minimum(counts + EXTRA_SOURCES, most_sources))
    # A film with n ratings gets at most 2n edges, as it cannot tell more apart.
    source, target, limits = sources.values, sources.rows, np.minimum(2 * counts, most_edges)
    penalties = penalty + DROPOUT * diagonal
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
    weights = np.append(weights, products[stranded] / (diagonal + np.float32(penalty))[source[len(kept) :]])
    kept = _among_strongest(source, weights, limits)
    return source[kept], target[kept], weights[kept]


def _values(length_sums: Array, block: Ratings) -> Array:
    values: Array = as_stars(block.stars) / 5 * block.evening_out(length_sums)
    return values


def _by_film(block: Ratings, values: Weighing, films: Array) -> Sparse:
    return block.matrix(values(block)).T.tocsr()[films]


def _among_strongest(source: Array, weights: Array, limits: Array) -> Array:
    """Marks each source's largest positive weights, up to its limit."""
    positive = np.flatnonzero(weights > 0)
    order = positive[np.lexsort((-weights[positive], source[positive]))]
    ranks = np.arange(len(order)) - starts_of(np.bincount(source[order]))[source[order]]
    marks = np.zeros(len(weights), bool)
    marks[order[ranks < limits[source[order]]]] = True
    return marks
