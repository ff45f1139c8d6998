"""Ratings by user: the training data, and equally a batch of histories to score."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain
from typing import TYPE_CHECKING, Any

import numpy as np

from loader.core.packed import Array, Ragged, runs, starts_of
from recommender.models.numerics.blocks import Blocks
from recommender.models.numerics.jit import compilable
from recommender.models.numerics.sparse import Sparse, sparse
from recommender.models.times import DAY, ordered

if TYPE_CHECKING:
    from loader.core.dataset import Dataset

# What a user made of a movie is one number: their stars, or one of these, which are all below FEWEST_STARS.
SEEN = 0.0  # marked as seen but not rated, which is no sign of liking it
UNSURE = -1.0  # it may have been seen: it is kept out of lists, and no model sees it
VIEWED = 1 / 16  # watched, by a log of views: this times the stars that it counts as. It counts as a like.

FEWEST_STARS = 0.5
SEEN_STARS = 3.5  # what a movie that was seen or watched once counts as
LIKE_FROM = 4.0
DISLIKE_UP_TO = 2.0
BLOCK = 2**21  # ratings. What is worked out for each rating then takes some megabytes at a time.
ENOUGH = 1000  # ratings with stars, or with times, to learn from where most of the data has none


def viewed(count: Any) -> Any:
    """The value of a movie that was watched so many times. Each repeat adds less than the one before.

    >>> as_stars(viewed(np.array([1, 2, 3])))
    array([3.5 , 4.25, 4.5 ])
    """
    return VIEWED * (5 - (5 - SEEN_STARS) / count)


@compilable
def is_view(stars: Array) -> Array:
    return (stars > SEEN) & (stars < FEWEST_STARS)


@compilable
def is_like(stars: Array, like_from: float) -> Array:
    marks: Array = (stars >= like_from) | is_view(stars)
    return marks


def are_enough(some: int, of_all: int) -> bool:
    return bool(some >= min(ENOUGH, of_all / 2))


@compilable
def as_stars(stars: Array) -> Array:
    """With the stars that each seen or watched movie counts as."""
    return np.where(stars < FEWEST_STARS, np.maximum(stars / VIEWED, SEEN_STARS), stars)


@dataclass(frozen=True, eq=False)
class Ratings:
    movies: Ragged  # each user's movies
    stars: Array  # parallel to movies.values
    n_movies: int
    times: Array | None = None  # parallel too, if any rating has one; see `times.py`

    @classmethod
    def of(
        cls,
        histories: Sequence[Mapping[int, float]],
        n_movies: int,
        times: Sequence[Mapping[int, float]] = (),
    ) -> Ratings:
        """From each user's {movie: stars}, and perhaps their {movie: time}."""
        movies = np.fromiter(chain.from_iterable(histories), np.int32)
        stars = np.fromiter(chain.from_iterable(history.values() for history in histories), np.float32)
        starts = np.array([0, *accumulate(map(len, histories))])
        both = zip(times, histories, strict=False)
        when = [own.get(movie, np.nan) for own, history in both for movie in history]
        return cls(Ragged(movies, starts), stars, n_movies, np.array(when) if times else None)

    @classmethod
    def joined(cls, parts: Sequence[Ratings]) -> Ratings:
        """Their users, one part after another."""
        movies, stars = Ragged.joined([part.movies for part in parts]), [part.stars for part in parts]
        times = [np.full(len(part.stars), np.nan) if part.times is None else part.times for part in parts]
        return cls(movies, np.concatenate(stars), parts[0].n_movies, np.concatenate(times))

    @classmethod
    def from_dataset(cls, dataset: Dataset, *, by_arrival: bool = False) -> Ratings:
        """`times.ordered` explains `by_arrival`."""
        rows, table = cls.rows_of(dataset), dataset.ratings
        if not by_arrival and table["timestamp"].isna().all():
            return rows.one_each()
        seconds, sequences = (
            rows.movies.split(table[column].to_numpy(np.float64, na_value=np.nan))
            for column in ("timestamp", "sequence")
        )
        times = np.concatenate(
            [ordered(*own, by_arrival=by_arrival) for own in zip(seconds, sequences, strict=True)]
        )
        return replace(rows, times=times).one_each()

    @classmethod
    def rows_of(cls, dataset: Dataset) -> Ratings:
        """The data set's rows as they are: one for each rating, and one without stars for each view."""
        table = dataset.ratings
        lengths = np.bincount(table["user_id"].cat.codes, minlength=len(dataset.user_ids))
        movies = Ragged(table["movie_id"].cat.codes.to_numpy(np.int32), starts_of(lengths))
        return cls(movies, table["rating"].to_numpy(np.float32, na_value=0), len(dataset.movies))

    def one_each(self) -> Ratings:
        """From `rows_of` to a value for each user and movie: the rating, or failing that the views.

        Its time is that of the last of them.
        """
        if self.stars.all():
            return self
        first = np.diff(self.users * np.int64(self.n_movies) + self.movies.values, prepend=-1) != 0
        starts = np.flatnonzero(first)
        stars, views = np.maximum.reduceat(self.stars, starts), np.diff(starts, append=len(first))
        times = None if self.times is None else np.fmax.reduceat(self.times, starts)
        return replace(
            self.where(first), stars=np.where(stars, stars, viewed(views)).astype(np.float32), times=times
        )

    def __len__(self) -> int:
        return len(self.movies)

    @compilable
    def of_user(self, user: int) -> tuple[Array, Array]:
        """Their movies and stars, as copies."""
        first, last = self.movies.starts[user], self.movies.starts[user + 1]
        return self.movies.values[first:last].astype(np.int32), self.stars[first:last].astype(np.float32)

    @cached_property
    def users(self) -> Array:
        """The user of each rating."""
        return self.movies.rows

    @cached_property
    def has_views(self) -> bool:
        return self._least < FEWEST_STARS and bool(is_view(self.stars).any())

    def counts(self, weights: Array | None = None) -> Array:
        """Each movie's number of ratings, or its sum of `weights`."""
        return np.bincount(self.movies.values, weights, minlength=self.n_movies)

    def where(self, keep: Array) -> Ratings:
        """The same users with only some of their ratings."""
        kept = np.flatnonzero(keep)
        return self._at(kept, np.searchsorted(kept, self.movies.starts))

    def dated(self) -> Array:
        """Marks the ratings that have a time."""
        return np.zeros(len(self.stars), bool) if self.times is None else ~np.isnan(self.times)

    def has_times(self) -> bool:
        return self.times is not None and are_enough(int(self.dated().sum()), len(self.stars))

    def only_dated(self) -> Ratings:
        return self if (marks := self.dated()).all() else self.where(marks)

    def in_order(self) -> Ratings:
        """The ratings that have a time, with each user's from the first to the last."""
        dated = self.only_dated()
        if dated.times is None or not len(dated.times):
            return dated
        own = zip(dated.movies.starts.tolist(), dated.movies.split(dated.times), strict=False)
        order = np.concatenate([start + times.argsort(kind="stable") for start, times in own])
        return dated._at(order, dated.movies.starts)

    def same_day(self) -> Array:
        """For each rating, how many its user has on that day. The undated ones count as one day's."""
        parts = [np.zeros(0, np.float32)]
        for _, some in self.batches(2000):  # which keeps the sort small
            days = np.nan_to_num(np.nan if some.times is None else some.times // DAY, nan=-1e6)
            _, day, sizes = np.unique(days + some.users * 1e7, return_inverse=True, return_counts=True)
            parts.append(sizes[day].astype(np.float32))
        return np.concatenate(parts)

    def from_end(self) -> Array:
        """How many of the same user's ratings follow each."""
        following: Array = self.movies.starts[1:].repeat(self.movies.lengths) - np.arange(
            1, len(self.stars) + 1
        )
        return following

    def likes(self, like_from: float) -> Ratings:
        return self.where(is_like(self.stars, like_from))

    def rated(self) -> Ratings:
        """Only the movies that have stars."""
        marks = self.stars >= FEWEST_STARS
        return self if marks.all() else self.where(marks)

    def certain(self) -> Ratings:
        """Without the UNSURE movies."""
        return self if self._least >= SEEN else self.where(self.stars >= SEEN)

    def take(self, users: Array) -> Ratings:
        """Only some users, with all their ratings."""
        at, _ = self.movies.spans(users)
        return self._at(at, starts_of(self.movies.starts[users + 1] - self.movies.starts[users]))

    def run(self, first: int, last: int) -> Ratings:
        """The users from `first` to before `last`, without a copy."""
        starts = self.movies.starts[first : last + 1]
        return self._at(slice(starts[0], starts[-1]), starts - starts[0])

    def blocks(self) -> Blocks[Ratings]:
        """For training on this machine."""
        return Blocks([[self.run(*span) for span in runs(self.movies.lengths, BLOCK)] or [self]])

    def batches(self, size: int) -> Iterator[tuple[int, Ratings]]:
        """Runs of `size` users, each with its first user's position."""
        for first in range(0, len(self), size):
            yield first, self.run(first, first + size)

    def length_sums(self) -> Array:
        """Of the histories' lengths, and of their square roots."""
        lengths = np.maximum(self.movies.lengths, 1)
        return np.array([lengths.sum(), np.sqrt(lengths).sum()])

    def evening_out(self, length_sums: Array) -> Array:
        """A weight for each rating that holds back the heavy users. Over all users, it is about 1."""
        weights = np.sqrt(np.maximum(self.movies.lengths, 1) ** -0.5 * length_sums[0] / length_sums[1])
        return np.repeat(weights.astype(np.float32), self.movies.lengths)

    def matrix(self, values: Array | None = None) -> Sparse:
        """Users × movies, holding `values`, or ones."""
        return sparse(self.movies, self.n_movies, values)

    @cached_property
    def _least(self) -> float:
        return float(self.stars[self.stars.argmin()]) if len(self.stars) else FEWEST_STARS

    def _at(self, at: Array | slice, starts: Array) -> Ratings:
        times = None if self.times is None else self.times[at]
        return Ratings(Ragged(self.movies.values[at], starts), self.stars[at], self.n_movies, times)


Weighing = Callable[[Ratings], Array]  # gives a value for each rating


def squares(ratings: Ratings, weighing: Weighing) -> Array:
    """For each movie, the sum of its squared values."""
    return ratings.counts(weighing(ratings) ** 2)
