"""How much each film of a history counts."""

import numpy as np

from loader.core.packed import Array
from recommender.models.numerics.jit import compilable
from recommender.models.numerics.vectors import on_curve
from recommender.models.ratings import FEWEST_STARS, LIKE_FROM, as_stars

# A rating's weight, at each whole star from three under the like threshold to one above it.
INTEREST = np.array([0.3, 0.4, 0.7, 1.0, 1.2])  # for learning the embedding: even a disliked film was chosen
OPINION = np.array([-0.6, -0.3, 0.4, 1.0, 1.2])  # for scoring: a dislike counts against


@compilable
def strength(stars: Array, like_from: float, curve: Array) -> Array:
    above = as_stars(stars) - like_from + (stars < FEWEST_STARS) * (like_from - LIKE_FROM)
    return on_curve(curve, above + 3).astype(np.float32)


@compilable
def ramp(value: float, low: float, high: float) -> float:
    """From 0 at `low` to 1 at `high`."""
    return min(max((value - low) / (high - low), 0.0), 1.0)
