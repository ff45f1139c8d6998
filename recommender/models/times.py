"""When events were. A *time* is seconds since 1970, with a fraction that orders a user's ties; or NaN."""

import numpy as np

from loader.core.events import ARRIVALS
from loader.core.packed import Array

DAY = 86_400
STEP = 2.0**-20  # from one of a user's events to the next, in that fraction
DIARY = 5  # films in a day. Whoever has more was typing in what they saw before.


def ordered(seconds: Array, sequences: Array, *, by_arrival: bool) -> Array:
    """The times of one user's events. `by_arrival` dates one that was added without a date.

    That suits a list, which should follow it, and not training, which would learn from a file's order.

    >>> ordered(np.array([9.0, 9, 7]), np.array([2, 1, 3]), by_arrival=False).argsort()
    array([2, 1, 0])
    """
    if by_arrival:
        seconds = np.where(np.isnan(seconds) & (sequences >= ARRIVALS), sequences // 10**6, seconds)
    times = np.floor(seconds)
    times[np.lexsort((np.fmax(sequences, 0), times))] += STEP * np.arange(len(times))
    return times
