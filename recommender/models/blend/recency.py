"""What `blend` makes of time: which films are rising or have faded, and which of a diary's are recent."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from loader.core.packed import Array
from recommender.models.blend.embedding import YOUNG, Embedding, horizon_of
from recommender.models.blend.mix import Mix
from recommender.models.extension import Extension
from recommender.models.ratings import Ratings, is_like
from recommender.models.times import DAY, DIARY
from recommender.models.training import Training

RECENT = 0.1  # an event counts a third as much once this share of all events has come after it
BUSY = 200  # however many films a user types in on one day, they count as no more than this
MOMENTS = 2000  # that the timeline is cut into
OBSCURE = 0.02  # added to every share of the recent likes, so that no film is ruled out
RISING = 1.5
MEMORY = 300 * DAY  # over which a diary's film loses two thirds of its emphasis


@dataclass(frozen=True, eq=False)
class Trends:
    rise: Array  # the log of each movie's recent audience ÷ what its whole audience would lead one to expect
    vogue: Array  # the log of its recent likes, as a share of the most that any movie has
    growing: Array  # marks the movies that rise, and have a clearly larger audience than just before
    # What the youngest rated films have, and so what is expected of a later one.
    young_rise: float
    vogue_per_viewer: float

    @classmethod
    def fit(cls, training: Training) -> Self:
        blocks = training.blocks
        stride = 1 + training.totals.dated // MOMENTS
        edges = np.unique(np.concatenate([*blocks.gather(_some_times, blocks.offsets(_n_dated), stride)]))
        events = blocks.map(_Events.of, edges)
        sizes = events.sum(_Events.sizes, len(edges) + 1)
        ages = ((sizes.sum() - np.cumsum(sizes) + sizes / 2) / (RECENT * sizes.sum())).astype(np.float32)
        counts, now, before, likes, recent, shares, squares = events.sum(
            _Events.counts, ages, training.like_from
        )
        vogue = likes / max(likes.max(), 1e-9) + OBSCURE
        rise = _rise(recent, shares, squares, sizes, np.exp(-ages))
        growing = (rise >= RISING) & (now - before > 2 * np.sqrt(now + before))
        young = counts * (training.graph.years > training.once(horizon_of) - YOUNG)
        usual = young @ np.log(rise), (young > 0) @ (vogue - OBSCURE)
        logs = np.log(rise, dtype=np.float32), np.log(vogue, dtype=np.float32)
        return cls(logs[0], logs[1], growing, *(float(total / max(young.sum(), 1)) for total in usual))

    def lean(self, mix: Mix, embedding: Embedding) -> Array:
        """The log of each movie's trend. Viewers that a young film is yet to find count as recent ones."""
        to_come = embedding.to_come
        rise = self.rise + (self.young_rise - self.rise) * to_come / (to_come + embedding.viewers + 1e-6)
        vogue = np.log(np.minimum(np.exp(self.vogue) + self.vogue_per_viewer * to_come, 1 + OBSCURE))
        lean: Array = mix.rise * rise + mix.vogue * vogue
        return lean.astype(np.float32)

    def extended(self, to: Extension) -> Self:
        vogue = np.where(to.counts, to.by_movie(self.vogue), np.log(OBSCURE, dtype=np.float32))
        return replace(self, rise=to.by_movie(self.rise), vogue=vogue, growing=to.by_movie(self.growing))


class _Events(NamedTuple):
    """A block's dated ratings."""

    ratings: Ratings
    moments: Array  # of each, on the timeline
    in_day: Array  # see `Ratings.same_day`

    @classmethod
    def of(cls, block: Ratings, edges: Array) -> "_Events":
        dated = block.only_dated()
        moments = edges.searchsorted(_seconds(dated)).astype(np.int16)
        return cls(replace(dated, times=None), moments, dated.same_day())

    @property
    def shares(self) -> Array:
        shares: Array = np.minimum(BUSY / self.in_day, 1)
        return shares

    def sizes(self, n_moments: int) -> Array:
        return np.bincount(self.moments, self.shares, n_moments)

    def counts(self, ages: Array, like_from: float) -> tuple[Array, ...]:
        """Seven sums for each movie. `ages` has each moment's."""
        ages, shares, weights = ages[self.moments], self.shares, np.exp(-ages)[self.moments]
        likes = weights * is_like(self.ratings.stars, like_from) / np.sqrt(self.in_day)
        terms = None, ages < 1, (ages >= 1) & (ages < 2), likes, shares * weights, shares, shares**2
        return tuple(map(self.ratings.counts, terms))


def _n_dated(block: Ratings) -> int:
    return int(np.count_nonzero(block.dated()))


def _seconds(dated: Ratings) -> Array:
    return np.zeros(0) if dated.times is None else np.floor(dated.times)


def _some_times(block: Ratings, before: int, stride: int) -> Array:
    """Of every `stride`th of all the dated ratings. Other blocks have those `before` this one's."""
    return _seconds(block.only_dated())[-before % stride :: stride].copy()


def _rise(recent: Array, shares: Array, squares: Array, sizes: Array, weights: Array) -> Array:
    """The ratios are drawn toward 1 by as much as they look like chance, so random dates leave them there.

    The first three are by movie, as `_Events.counts` gives them, and the last two by moment.
    """
    mean = float(np.average(weights, weights=sizes))
    expected = shares * mean
    # Empirical Bayes: the ratios' variance, less the part that chance gives them.
    by_chance = squares * np.average((weights - mean) ** 2, weights=sizes)
    trust = (expected + 3) ** -2
    variance = trust @ ((recent - expected) ** 2 - by_chance) / (trust @ expected**2)
    prior = by_chance.sum() / expected.sum() / max(variance, 1e-9) + 0.1
    ratios: Array = (recent + prior) / (expected + prior)
    return ratios


def emphasis(histories: Ratings, boost: float) -> Array:
    """For each film of a history, 1 on average. The latest of a diary counts 1 + `boost` times an old one.

    A film from a day with more than a diary has counts as old, as its date is only when it was typed in.
    """
    if not boost or (times := histories.times) is None:
        return np.ones(len(histories.stars), np.float32)
    users, last = histories.users, np.full(len(histories), -np.inf)
    np.fmax.at(last, users, times)
    recency = np.nan_to_num(np.exp((times - last[users]) / MEMORY)) * (histories.same_day() <= DIARY)
    weights = 1 + boost * recency
    evened: Array = weights * histories.movies.lengths[users] / np.bincount(users, weights)[users]
    return evened.astype(np.float32)
