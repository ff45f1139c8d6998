"""Random splits into what a model learns from, what it is given, and what it should find."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from loader.errors import DataError
from loader.packed import Array, starts_of
from recommender.models.ratings import Ratings


@dataclass(frozen=True)
class Split:
    train: Ratings
    given: Ratings  # the histories of the tested users
    hidden: Ratings  # of the same users

    @classmethod
    def hiding(cls, ratings: Ratings, hide: Array, users: Array) -> Split:
        """Take some ratings out, and test these users on theirs."""
        if not len(users):
            raise DataError("The data has too few likes to run this protocol.")
        train = ratings.where(~hide)
        return cls(train, train.take(users), ratings.where(hide).take(users))


def draw(ratings: Ratings, among: Array, counts: Array, rng: np.random.Generator) -> Array:
    """A mask of `counts[user]` random ratings of each user, out of those that `among` marks."""
    at = np.flatnonzero(among)
    users = ratings.users[at]
    shuffled = at[np.argsort(users + rng.random(len(at)))]
    place = np.arange(len(at)) - starts_of(np.bincount(users))[users]
    mask = np.zeros(len(among), bool)
    mask[shuffled[place < counts[users]]] = True
    return mask


def holdout(ratings: Ratings, like_from: float, rng: np.random.Generator) -> Split:
    """The rule paper's split: 40% of the users hide 40% of their likes."""
    liked = ratings.stars >= like_from
    counts = np.round(0.4 * np.bincount(ratings.users[liked], minlength=len(ratings)))
    counts[rng.permutation(len(ratings))[round(0.4 * len(ratings)) :]] = 0
    return Split.hiding(ratings, draw(ratings, liked, counts, rng), np.flatnonzero(counts))
