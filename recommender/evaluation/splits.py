"""Random splits into what a model learns from, what it is given, and what it should find."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from loader.core.errors import DataError
from loader.core.packed import Array, starts_of
from recommender.models.ratings import UNSURE, Ratings, is_like

GIVEN = 5  # ratings that a newcomer brings


@dataclass(frozen=True)
class Split:
    train: Ratings
    users: Array  # those who are tested
    given: Ratings  # their histories
    hidden: Ratings  # the rest of their ratings
    candidates: Array | None = None  # marks the movies to rank, if not all

    def __post_init__(self) -> None:
        if not len(self.given) or not len(self.train.stars):
            raise DataError("The data has too few ratings or likes to run this protocol.")

    @classmethod
    def hiding(cls, ratings: Ratings, hide: Array, users: Array) -> Split:
        """Take some ratings out, and test these users on theirs."""
        train = ratings.where(~hide)
        return cls(train, users, train.take(users), ratings.where(hide).take(users))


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
    liked = is_like(ratings.stars, like_from)
    counts = np.round(0.4 * np.bincount(ratings.users[liked], minlength=len(ratings)))
    counts[rng.permutation(len(ratings))[round(0.4 * len(ratings)) :]] = 0
    return Split.hiding(ratings, draw(ratings, liked, counts, rng), np.flatnonzero(counts))


def random_share(ratings: Ratings, share: float, rng: np.random.Generator) -> Split:
    """Hide a share of all ratings, whoever made them."""
    hide = rng.permutation(len(ratings.stars)) < round(share * len(ratings.stars))
    return Split.hiding(ratings, hide, np.unique(ratings.users[hide]))


def newcomers(ratings: Ratings, from_stars: float, rng: np.random.Generator) -> Split:
    """Keep a fifth of the users out of training. Each gives five ratings of `from_stars` or more."""
    among = is_like(ratings.stars, from_stars)
    new = rng.permutation(len(ratings)) < round(0.2 * len(ratings))
    given = draw(ratings, among, new * GIVEN, rng)
    users = np.flatnonzero(new & (np.bincount(ratings.users[among], minlength=len(ratings)) > GIVEN))
    train = ratings.take(np.flatnonzero(~new))
    return Split(train, users, ratings.where(given).take(users), ratings.where(~given).take(users))


def new_movies(ratings: Ratings, rng: np.random.Generator) -> Split:
    """Hide every rating of a fifth of the movies, and rank only those."""
    new = rng.permutation(ratings.n_movies) < round(0.2 * ratings.n_movies)
    hide = new[ratings.movies.values]
    return replace(Split.hiding(ratings, hide, np.unique(ratings.users[hide])), candidates=new)


def core(ratings: Ratings, least: int) -> Ratings:
    """What is left when every user and movie with fewer ratings is dropped, again and again."""
    while True:
        enough = (
            np.minimum(ratings.movies.lengths[ratings.users], ratings.counts()[ratings.movies.values])
            >= least
        )
        if enough.all():
            return ratings
        ratings = ratings.where(enough)


def by_user(ratings: Ratings, rng: np.random.Generator) -> Split:
    """80/10/10 of each user's ratings. The validation tenth is neither learned from nor recommended."""
    tenth = ratings.movies.lengths // 10
    test = draw(ratings, np.ones(len(ratings.stars), bool), tenth, rng)
    validation, users = draw(ratings, ~test, tenth, rng), np.flatnonzero(tenth)
    given = replace(ratings, stars=np.where(validation, np.float32(UNSURE), ratings.stars)).where(~test)
    return Split(given.certain(), users, given.take(users), ratings.where(test).take(users))
