"""Small linear algebra on some rows of a table. Compiled code runs the same from `loops`, without copies."""

import numpy as np

from loader.core.packed import Array, Ragged


def dots(table: Array, rows: Array, vector: Array) -> Array:
    products: Array = table.take(rows, 0) @ vector
    return products


def cosines(table: Array, rows: Array, vector: Array) -> Array:
    """Of as many of the table's columns as the vector has."""
    own = table.take(rows, 0)[:, : len(vector)]
    found: Array = own @ vector / np.sqrt(np.vecdot(own, own) * (vector @ vector) + np.float32(1e-30))
    return found


def quadratics(table: Array, rows: Array, matrix: Array) -> Array:
    """x M xᵀ for each row x."""
    own = table.take(rows, 0)
    forms: Array = np.vecdot(own @ matrix, own)
    return forms


def weighted_sum(table: Array, rows: Array, weights: Array) -> Array:
    total: Array = weights.astype(np.float32) @ table.take(rows, 0)
    return total


def gram(table: Array, rows: Array, weights: Array, diagonal: Array) -> Array:
    """The diagonal matrix, plus Σ weight × xᵀ x over the rows x."""
    own = table.take(rows, 0)
    total: Array = (own.T * weights @ own + np.diag(diagonal)).astype(np.float32)
    return total


def inverse(matrix: Array) -> Array:
    """Of a positive definite one."""
    return np.linalg.inv(matrix)


def diagonal(matrix: Array) -> Array:
    return matrix.diagonal()


def row(pattern: Ragged, number: int) -> Array:
    return pattern[number]


def binned(bins: Array, values: Array, count: int) -> Array:
    """The sum of the values in each bin."""
    return np.bincount(bins, values, count).astype(np.float64, copy=False)  # with none, they are integers


def spans(pattern: Ragged, rows: Array) -> tuple[Array, Array]:
    return pattern.spans(rows)


def sparse_sum(pattern: Ragged, values: Array, rows: Array, weights: Array, width: int) -> Array:
    """`weighted_sum` for a CSR matrix, in double precision."""
    at, owners = pattern.spans(rows)
    return binned(pattern.values[at], weights[owners] * values[at], width)


def sparse_block(pattern: Ragged, values: Array, rows: Array, columns: Array) -> Array:
    """Some columns × some rows of a square CSR matrix."""
    places = np.zeros(len(pattern), np.int32)  # 0 gathers the other columns
    places[columns] = np.arange(1, len(columns) + 1)
    (at, owners), block = pattern.spans(rows), np.zeros((len(columns) + 1, len(rows)), np.float32)
    block[places[pattern.values[at]], owners] = values[at]
    return block[1:]


def marked(marks: Array) -> Array:
    """Their positions."""
    return np.flatnonzero(marks).astype(np.int32)


def pick(values: Array, positions: Array) -> Array:
    return values.take(positions)


def put(array: Array, positions: Array, value: object) -> None:
    array[positions] = value


def scatter(array: Array, positions: Array, values: Array) -> None:
    array[positions] = values


def copy(values: Array, to: Array) -> None:
    to[:] = values


def total(values: Array) -> float:
    return float(values.sum())


def peak(values: Array) -> int:
    """The position of the first of the largest values, or -1 if none is positive."""
    return int(values.argmax()) if values.max(initial=0) > 0 else -1


def largest(values: Array) -> float:
    """The largest magnitude among float32 values, and never quite 0."""
    return float(np.abs(values).max(initial=1e-12))


def nth_largest(values: Array, n: int) -> float:
    """Of float32 values; or the least, if there are fewer."""
    cut = max(len(values) - n, 0)
    return float(np.partition(values, cut)[cut])


def on_curve(curve: Array, positions: Array) -> Array:
    """Straight lines join the curve's points at 0, 1, 2 and so on. It is level beyond its ends."""
    values: Array = np.interp(positions, np.arange(len(curve)), curve)
    return values
