"""Linear algebra that needs only products with a matrix, so its cost grows in step with the ratings."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from loader.core.packed import Array
from recommender.models.numerics.products import Rows, Tall

MOST_STEPS = 100


class Components(NamedTuple):
    values: Array
    right: Array


def conjugate_gradient(
    apply: Callable[[Array], Array],
    targets: Array,
    tolerance: float,
    precondition: Callable[[Array], Array] = np.asarray,
) -> Array:
    """Solve A x = b for every column b of `targets` at once, where `apply` multiplies by A.

    `precondition` multiplies by a rough inverse of A. Each column stops by itself, so its solution does not
    depend on the others.
    """
    solution, residual, direction = np.zeros_like(targets), targets.copy(), np.zeros_like(targets)
    products = _dots(residual, residual)
    enough = products * tolerance**2
    for _ in range(MOST_STEPS):
        going = _dots(residual, residual) > enough
        if not going.any():
            break
        eased = precondition(residual)
        before, products = products, _dots(residual, eased)
        direction *= _ratio(products, before, going)
        direction += eased
        applied = apply(direction)
        step = _ratio(products, _dots(direction, applied), going)
        solution += step * direction
        residual -= step * applied
    return solution


def _dots(left: Array, right: Array) -> Array:
    by_column: Array = np.einsum("ij,ij->j", left, right)
    return by_column


def _ratio(above: Array, below: Array, where: Array) -> Array:
    ratio: Array = np.divide(above, below, out=np.zeros_like(above), where=where)
    return ratio


def leading_components(
    matrix: Rows | Tall, rank: int, rng: np.random.Generator, rounds: int = 2
) -> Components:
    """A truncated SVD by randomised subspace iteration. A small matrix may have fewer than `rank`.

    Each round is one product with XᵀX, so the left side is never held. It is X right ÷ values.
    """
    right = rng.standard_normal((matrix.width, min(rank + 8, matrix.width)), np.float32)
    for _ in range(rounds):
        product = matrix.gram_times(right)
        product = product @ _whitening(right.T @ product)  # as if X right had been made orthonormal
        right = product @ _whitening(product.T @ product)
    values, turn = _principal(right.T @ matrix.gram_times(right))
    return Components(values[:rank], right @ turn[:, :rank])


def _whitening(gram: Array) -> Array:
    """What makes a tall array orthonormal, from its small Gram matrix. That is many times quicker than QR."""
    values, turn = _principal(gram)
    whitening: Array = turn / values
    return whitening


def _principal(gram: Array) -> Components:
    squares, turn = np.linalg.eigh((gram + gram.T).astype(np.float64) / 2)
    kept = np.flatnonzero(squares > 1e-6 * squares.max(initial=0))[::-1]
    return Components(np.sqrt(squares[kept]).astype(np.float32), turn[:, kept].astype(np.float32))
