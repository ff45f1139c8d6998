"""Outside votes as a number of ratings, so that a film which nobody here has rated can be well known."""

import numpy as np

from loader.core.packed import Array


def expected_by_votes(votes: Array, counts: Array) -> Array:
    """Each film's count, if the films that have both kept the order of their votes. Scale plays no part.

    >>> expected_by_votes(np.array([100, 900, 500, 0]), np.array([8, 2, 0, 5]))
    array([2., 8., 5., 0.])
    """
    if not (both := (votes > 0) & (counts > 0)).any():
        return votes / max(votes.max(initial=0), 1)
    expected: Array = np.interp(votes, np.r_[0, np.sort(votes[both])], np.r_[0, np.sort(counts[both])])
    return expected
