"""Linear algebra that needs only products with a matrix, so its cost grows in step with the ratings."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from loader.packed import Array


def conjugate_gradient(
    apply: Callable[[Array], Array], targets: Array, tolerance: float, most: int = 100
) -> Array:
    """Solve A x = b for every column b of `targets` at once, where `apply` multiplies by A.

    Each column stops by itself, so its solution does not depend on the others.
    """
    solution, residual, direction = np.zeros_like(targets), targets.copy(), targets.copy()
    squares = np.einsum("ij,ij->j", residual, residual)
    enough = squares * tolerance**2
    for _ in range(most):
        going = squares > enough
        if not going.any():
            break
        applied = apply(direction)
        step = _ratio(squares, np.einsum("ij,ij->j", direction, applied), going)
        solution += step * direction
        residual -= step * applied
        before, squares = squares, np.einsum("ij,ij->j", residual, residual)
        direction *= _ratio(squares, before, going)
        direction += residual
    return solution


def _ratio(above: Array, below: Array, where: Array) -> Array:
    ratio: Array = np.divide(above, below, out=np.zeros_like(above), where=where)
    return ratio
