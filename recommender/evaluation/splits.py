"""Splits into what a model learns from, what it is given, and what it should find.

A fifth of all rows, of all users and of all movies is *reserved*, whatever the seed. A random split never
tests those, and with `validation` it hides only those.
"""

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
    taught: Array | None = None  # the users of `train`, if the tested ones are kept out of it

    def __post_init__(self) -> None:
        if not len(self.given) or not len(self.train.stars):
            raise DataError("The data has too few ratings or likes to run this protocol.")

    @classmethod
    def of(cls, train: Ratings, test: Ratings, among: Array | bool = True) -> Split:
        """Test those who have a rating in `test`, and whom `among` marks."""
        users = np.flatnonzero((test.movies.lengths > 0) & among)
        return cls(train, users, train.take(users), test.take(users))

    @classmethod
    def hiding(cls, ratings: Ratings, hide: Array) -> Split:
        return cls.of(ratings.where(~hide), ratings.where(hide))

    def untested(self, ratings: Ratings) -> Ratings:
        """The ratings that this split was made from, less those that it hides."""
        return ratings.where(~np.isin(pairs(ratings), pairs(self.hidden, self.users)))


def pairs(ratings: Ratings, users: Array | None = None) -> Array:
    """A number for each rating's user and movie. `users` are those that the rows stand for."""
    numbers: Array = (ratings.users if users is None else users[ratings.users]) * np.int64(ratings.n_movies)
    return numbers + ratings.movies.values


def may_hide(numbers: Array, validation: bool) -> Array:
    """Marks the reserved ones, or the others. The hash is two rounds of SplitMix64's."""
    mixed = numbers.astype(np.uint64) + np.uint64(1)
    for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        mixed *= np.uint64(factor)
        mixed ^= mixed >> np.uint64(29)
    marks: Array = (mixed % 5 == 0) == validation
    return marks


def sample(numbers: Array, share: float, rng: np.random.Generator, validation: bool) -> Array:
    """Marks a random share of them, or all that may be hidden if those are fewer."""
    marks = np.zeros(len(numbers), bool)
    marks[rng.permutation(np.flatnonzero(may_hide(numbers, validation)))[: round(share * len(numbers))]] = (
        True
    )
    return marks


def draw(ratings: Ratings, among: Array, counts: Array, rng: np.random.Generator) -> Array:
    """A mask of `counts[user]` random ratings of each user, out of those that `among` marks."""
    at = np.flatnonzero(among)
    users = ratings.users[at]
    shuffled = at[np.argsort(users + rng.random(len(at)))]
    place = np.arange(len(at)) - starts_of(np.bincount(users))[users]
    mask = np.zeros(len(among), bool)
    mask[shuffled[place < counts[users]]] = True
    return mask


def holdout(
    ratings: Ratings, rng: np.random.Generator, validation: bool = False, *, like_from: float
) -> Split:
    """The rule paper's split: 40% of the users hide 40% of their likes."""
    liked = is_like(ratings.stars, like_from)
    counts = np.round(0.4 * np.bincount(ratings.users[liked], minlength=len(ratings)))
    counts *= sample(np.arange(len(ratings)), 0.4, rng, validation)
    return Split.hiding(ratings, draw(ratings, liked, counts, rng))


def random_share(
    ratings: Ratings, rng: np.random.Generator, validation: bool = False, *, share: float
) -> Split:
    """Hide a share of all ratings, whoever made them."""
    return Split.hiding(ratings, sample(pairs(ratings), share, rng, validation))


def newcomers(
    ratings: Ratings, rng: np.random.Generator, validation: bool = False, *, like_from: float
) -> Split:
    """Keep a fifth of the users out of training."""
    return of_newcomers(
        ratings, ratings, sample(np.arange(len(ratings)), 0.2, rng, validation), like_from, rng
    )


def of_newcomers(
    train: Ratings, test: Ratings, new: Array, like_from: float, rng: np.random.Generator
) -> Split:
    """The users whom `new` marks are left out of `train`. Each gives five of their likes in `test`."""
    likes, taught = is_like(test.stars, like_from), np.flatnonzero(~new)
    given = draw(test, likes, new * GIVEN, rng)
    users = np.flatnonzero(new & (np.bincount(test.users[likes], minlength=len(test)) > GIVEN))
    return Split(
        train.take(taught),
        users,
        test.where(given).take(users),
        test.where(~given).take(users),
        taught=taught,
    )


def new_movies(ratings: Ratings, rng: np.random.Generator, validation: bool = False) -> Split:
    """Hide every rating of a fifth of the movies, and rank only those."""
    new = sample(np.arange(ratings.n_movies), 0.2, rng, validation)
    return replace(Split.hiding(ratings, new[ratings.movies.values]), candidates=new)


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


def by_user(ratings: Ratings, rng: np.random.Generator, validation: bool = False) -> Split:
    """80/10/10 of each user's ratings. The middle tenth is neither learned from nor recommended."""
    tenth = ratings.movies.lengths // 10
    test = draw(ratings, may_hide(pairs(ratings), validation), tenth, rng)
    masked = draw(ratings, ~test, tenth, rng)
    known = replace(ratings, stars=np.where(masked, np.float32(UNSURE), ratings.stars))
    split = Split.hiding(known, test)
    return replace(split, train=split.train.certain())


def last_film(ratings: Ratings) -> Split:
    """Hide each user's last film, unless it is their only one."""
    in_order = ratings.in_order()
    last = in_order.where((in_order.from_end() == 0) & (in_order.movies.lengths > 1)[in_order.users])
    return Split.hiding(ratings, np.isin(pairs(ratings), pairs(last)))


def at_moment(ratings: Ratings, start: float, end: float) -> Split:
    """Learn from the first `start` of all ratings, and test the same users on those up to `end`."""
    assert ratings.times is not None
    seconds = np.floor(ratings.times)
    first, last = np.quantile(seconds, [start, end], method="lower")
    train = ratings.where(seconds <= first)
    return Split.of(train, ratings.where((first < seconds) & (seconds <= last)), train.movies.lengths > 0)
