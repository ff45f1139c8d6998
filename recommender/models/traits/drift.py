"""A user's stars drift: ratings that are given close together err the same way."""

import numpy as np
from scipy.signal import lfilter

from loader.core.packed import Array

WEIGHTS = {1.5: 0.25, 20.0: 0.68}  # of the mean residual, by the number of ratings over which that fades
SHORT = 12  # a history of this length shows half of its drift


def drift(times: Array, residuals: Array, asked: Array) -> Array:
    """What to add to one user's predicted stars at the times `asked`, given the `residuals` of their ratings.

    >>> drift(np.arange(100.0), np.repeat([1.0, -1], 50), np.array([10.5, 88.5, np.nan])).round(1)
    array([ 0.7, -0.7,  0. ])
    """
    order = np.argsort(times)[: np.count_nonzero(~np.isnan(times))]
    places, shifts = times[order].searchsorted(asked), np.zeros(len(asked))
    terms = np.pad([residuals[order], np.ones(len(order))], [(0, 0), (1, 1)])
    for span, weight in WEIGHTS.items():
        fading = np.exp(-1 / span)
        before, after = (lfilter([fading**0.5], [1, -fading], each) for each in (terms, terms[:, ::-1]))
        sums, counts = before[:, places] + after[:, len(order) - places]
        shifts += weight * sums / (counts + 1)
    return np.where(np.isnan(asked), 0, shifts * len(order) ** 2 / (len(order) ** 2 + SHORT**2))
