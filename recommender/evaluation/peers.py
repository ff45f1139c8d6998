"""What someone's own model has to do, to be measured beside ours."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from loader.core.errors import UsageError
from loader.core.packed import Array
from recommender.models.ratings import Ratings
from recommender.models.training import Training


class Peer(Protocol):
    def scores(self, histories: Ratings) -> Array:
        """Users × movies; higher is better. The `ratings` protocol takes them for predicted stars."""


class GenrePeer(Protocol):
    def genres(self, labels: Array) -> Array:
        """Movies × genres, as `labels` is, where a movie that is not taught has none. Higher is likelier."""


Fit = Callable[[Training], Peer | GenrePeer]


def scores_of(name: str, peer: object, histories: Ratings) -> Array:
    if not hasattr(peer, "scores"):
        raise UsageError(f"The peer {name!r} needs a method `scores(histories)` for this protocol.")
    return checked(name, peer.scores(histories), (len(histories), histories.n_movies))


def checked(name: str, scores: Array, shape: tuple[int, ...]) -> Array:
    """A dense copy, as ranking writes to it."""
    values = np.array(scores.toarray() if hasattr(scores, "toarray") else scores, np.float64)
    if values.shape != shape:
        raise UsageError(f"The peer {name!r} gave an array of shape {values.shape}, not {shape}.")
    if not (values < np.inf).all():
        raise UsageError(f"The peer {name!r} gave NaN or infinity.", cure="To rule a film out, give -inf.")
    return values
