"""The functions of `vectors` as loops, for Numba. An unsigned index spares the test for a negative one."""

from typing import Any

import numpy as np
from numpy import float32, uintp

from loader.core.packed import Array, Ragged

LANES = 16  # float32 values in the widest vector register
MAGNITUDE = np.int32(0x7FFFFFFF)  # all of a float32 but its sign


def dots(table: Array, rows: Array, vector: Array) -> Array:
    products, last = np.empty(len(rows) + 3, float32), len(rows) - 1
    for at in range(0, len(rows), 4):  # four at a time, so that their loads overlap
        a, b = uintp(rows[at]), uintp(rows[min(at + 1, last)])
        c, d = uintp(rows[min(at + 2, last)]), uintp(rows[min(at + 3, last)])
        p = q = r = s = float32(0)
        for k in range(len(vector)):
            p += table[a, k] * vector[k]
            q += table[b, k] * vector[k]
            r += table[c, k] * vector[k]
            s += table[d, k] * vector[k]
        products[at], products[at + 1], products[at + 2], products[at + 3] = p, q, r, s
    return products[: len(rows)]


def cosines(table: Array, rows: Array, vector: Array) -> Array:
    found, length = np.empty(len(rows), float32), float32(0)
    for value in vector:
        length += value * value
    for at in range(len(rows)):
        row, product, squares = uintp(rows[at]), float32(0), float32(0)
        for k in range(len(vector)):
            product += table[row, k] * vector[k]
            squares += table[row, k] * table[row, k]
        found[at] = product / np.sqrt(squares * length + float32(1e-30))
    return found


def quadratics(table: Array, rows: Array, matrix: Array) -> Array:
    forms = np.empty(len(rows), float32)
    for at in range(len(rows)):
        row, form = uintp(rows[at]), float32(0)
        for i in range(len(matrix)):
            for k in range(len(matrix)):
                form += table[row, i] * matrix[i, k] * table[row, k]
        forms[at] = form
    return forms


def weighted_sum(table: Array, rows: Array, weights: Array) -> Array:
    total, whole = np.zeros(table.shape[1], float32), len(rows) // 4 * 4
    for at in range(0, whole, 4):  # four at a time, to write `total` a quarter as often
        a, b, c, d = uintp(rows[at]), uintp(rows[at + 1]), uintp(rows[at + 2]), uintp(rows[at + 3])
        p, q = float32(weights[at]), float32(weights[at + 1])
        r, s = float32(weights[at + 2]), float32(weights[at + 3])
        for k in range(len(total)):
            total[k] += p * table[a, k] + q * table[b, k] + r * table[c, k] + s * table[d, k]
    for at in range(whole, len(rows)):
        a, p = uintp(rows[at]), float32(weights[at])
        for k in range(len(total)):
            total[k] += p * table[a, k]
    return total


def gram(table: Array, rows: Array, weights: Array, diagonal: Array) -> Array:
    width = len(diagonal)
    turned = np.zeros((width + 3, -(-len(rows) // LANES) * LANES), float32)
    for at in range(len(rows)):
        row, root = uintp(rows[at]), np.sqrt(weights[at])
        for k in range(width):
            turned[k, at] = root * table[row, k]
    total = np.empty((width, width), float32)
    for i in range(width):
        for j in range(0, i + 1, 4):
            p = q = r = s = float32(0)
            for at in range(turned.shape[1]):
                value = turned[i, at]
                p += value * turned[uintp(j), at]
                q += value * turned[uintp(j + 1), at]
                r += value * turned[uintp(j + 2), at]
                s += value * turned[uintp(j + 3), at]
            for k in range(j, min(j + 4, i + 1)):
                total[i, k] = total[k, i] = (p, q, r, s)[k - j]
        total[i, i] += diagonal[i]
    return total


def inverse(matrix: Array) -> Array:
    """Gauss-Jordan elimination in place. Such a matrix needs no pivoting."""
    size = len(matrix)
    work = np.zeros((size, -(-size // LANES) * LANES), float32)
    for i in range(size):
        for k in range(size):
            work[i, k] = matrix[i, k]
    lead = np.empty(work.shape[1], float32)
    for pivot in range(size):
        scale, work[pivot, pivot] = float32(1) / work[pivot, pivot], 1
        for k in range(len(lead)):
            lead[k] = work[pivot, k] * scale
        for i in range(size):
            factor = work[i, pivot]
            for k in range(len(lead)):
                work[i, k] -= factor * lead[k]
            work[i, pivot] = -factor * scale
        for k in range(len(lead)):
            work[pivot, k] = lead[k]
    inverted = np.empty((size, size), float32)
    for i in range(size):
        for k in range(size):
            inverted[i, k] = work[i, k]
    return inverted


def diagonal(matrix: Array) -> Array:
    values = np.empty(len(matrix), float32)
    for at in range(len(matrix)):
        values[at] = matrix[at, at]
    return values


def row(pattern: Ragged, number: int) -> Array:
    return pattern.values[pattern.starts[number] : pattern.starts[number + 1]]


def binned(bins: Array, values: Array, count: int) -> Array:
    sums = np.zeros(count)
    for at in range(len(bins)):
        sums[uintp(bins[at])] += values[at]
    return sums


def spans(pattern: Ragged, rows: Array) -> tuple[Array, Array]:
    starts, count = pattern.starts, 0
    for row in rows:
        count += starts[row + 1] - starts[row]
    positions, owners, filled = np.empty(count, np.int64), np.empty(count, np.int64), 0
    for owner in range(len(rows)):
        for at in range(starts[rows[owner]], starts[rows[owner] + 1]):
            positions[uintp(filled)], owners[uintp(filled)] = at, owner
            filled += 1
    return positions, owners


def sparse_sum(pattern: Ragged, values: Array, rows: Array, weights: Array, width: int) -> Array:
    total, starts, columns = np.zeros(width), pattern.starts, pattern.values
    for owner in range(len(rows)):
        weight = weights[owner]
        if weight != 0:
            for at in range(uintp(starts[rows[owner]]), uintp(starts[rows[owner] + 1])):
                total[uintp(columns[at])] += weight * values[at]
    return total


def sparse_block(pattern: Ragged, values: Array, rows: Array, columns: Array) -> Array:
    starts, targets = pattern.starts, pattern.values
    places, block = np.zeros(len(starts), np.int32), np.zeros((len(columns), len(rows)), float32)
    for place in range(len(columns)):
        places[columns[place]] = place + 1
    for owner in range(len(rows)):
        for at in range(uintp(starts[rows[owner]]), uintp(starts[rows[owner] + 1])):
            place = places[uintp(targets[at])]
            if place:
                block[place - 1, owner] = values[at]
    return block


def marked(marks: Array) -> Array:
    positions, count = np.empty(len(marks) + 1, np.int32), 0
    for at in range(len(marks)):
        positions[uintp(count)] = at  # and kept only if it is marked, which takes no branch
        count += marks[at]
    return positions[:count]


def pick(values: Array, positions: Array) -> Array:
    picked = np.empty(len(positions), values.dtype)
    for at in range(len(positions)):
        picked[at] = values[uintp(positions[at])]
    return picked


def put(array: Array, positions: Array, value: Any) -> None:
    for at in range(len(positions)):
        array[uintp(positions[at])] = value


def scatter(array: Array, positions: Array, values: Array) -> None:
    for at in range(len(positions)):
        array[uintp(positions[at])] = values[at]


def copy(values: Array, to: Array) -> None:
    for at in range(len(values)):
        to[at] = values[at]


def total(values: Array) -> float:
    summed = 0.0
    for at in range(len(values)):
        summed += values[at]
    return summed


def peak(values: Array) -> int:
    position, most = -1, 0.0
    for at in range(len(values)):
        if values[at] > most:
            position, most = at, values[at]
    return position


def largest(values: Array) -> float:
    bits, most = values.view(np.int32), np.int32(0)  # magnitudes are in the order of their bits
    for at in range(len(bits)):
        most = max(most, np.int32(bits[at] & MAGNITUDE))
    return max(float(np.int32(most).view(float32)), 1e-12)


def nth_largest(values: Array, n: int) -> float:
    """Bisection on integers that are in the order of the values. Counting takes no branch."""
    bits, keys, n = values.view(np.int32), np.empty(len(values), np.int32), min(n, len(values))
    for at in range(len(keys)):
        keys[at] = bits[at] ^ MAGNITUDE if bits[at] < 0 else bits[at]
    low, high, count = -(2**31), 2**31, np.int32(0)
    while high - low > 1 and count != n:
        middle, count = np.int32((low + high) // 2), np.int32(0)
        for at in range(len(keys)):
            count = np.int32(count + np.int32(keys[at] >= middle))
        low, high = (int(middle), high) if count >= n else (low, int(middle))
    floor, least = np.int32(low), MAGNITUDE
    for at in range(len(keys)):
        least = min(least, keys[at] if keys[at] >= floor else MAGNITUDE)
    return float(np.int32(least ^ MAGNITUDE if least < 0 else least).view(float32))


def on_curve(curve: Array, positions: Array) -> Array:
    values = np.empty(len(positions))
    for at in range(len(positions)):
        position = min(max(positions[at], 0.0), len(curve) - 1.0)
        point = min(max(int(position), 0), len(curve) - 2)
        values[at] = curve[point] + (position - point) * (curve[point + 1] - curve[point])
    return values
