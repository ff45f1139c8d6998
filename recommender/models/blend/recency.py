"""What `blend` makes of time: which films are rising or have faded, and which of a diary's are recent."""

from dataclasses import dataclass, replace
from typing import Self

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


@dataclass(frozen=True)
class Trends:
    rise: Array  # the log of each movie's recent audience ÷ what its whole audience would lead one to expect
    vogue: Array  # the log of its recent likes, as a share of the most that any movie has
    growing: Array  # marks the movies that rise, and have a clearly larger audience than just before
    # What the youngest rated films have, and so what is expected of a later one.
    young_rise: float
    vogue_per_viewer: float

    @classmethod
    def fit(cls, training: Training) -> Self:
        events = training.in_order()
        assert events.times is not None
        in_day, seconds = events.same_day(), np.floor(events.times)
        shares = np.minimum(BUSY / in_day, 1)
        moments = np.unique(seconds[:: 1 + len(seconds) // MOMENTS]).searchsorted(seconds)
        del seconds
        sizes = np.bincount(moments, shares)
        ages = ((sizes.sum() - np.cumsum(sizes) + sizes / 2) / (RECENT * sizes.sum())).astype(np.float32)[
            moments
        ]
        weights, now, before = np.exp(-ages), events.counts(ages < 1), events.counts((ages >= 1) & (ages < 2))
        likes = events.counts(weights * is_like(events.stars, training.like_from) / np.sqrt(in_day))
        vogue = likes / max(likes.max(), 1e-9) + OBSCURE
        rise = _rise(events, shares, weights)
        growing = (rise >= RISING) & (now - before > 2 * np.sqrt(now + before))
        young = events.counts() * (training.graph.years > horizon_of(training) - YOUNG)
        usual = young @ np.log(rise), (young > 0) @ (vogue - OBSCURE)
        logs = np.log(rise, dtype=np.float32), np.log(vogue, dtype=np.float32)
        return cls(logs[0], logs[1], growing, *(float(total / max(young.sum(), 1)) for total in usual))

    def lean(self, mix: Mix, embedding: Embedding, movies: Array) -> Array:
        """The log of each movie's trend. Viewers that a young film is yet to find count as recent ones."""
        rise, vogue = self.rise[movies], self.vogue[movies]
        if (to_come := embedding.to_come[movies]).any():
            rise += (self.young_rise - rise) * to_come / (to_come + embedding.viewers[movies] + 1e-6)
            vogue = np.log(np.minimum(np.exp(vogue) + self.vogue_per_viewer * to_come, 1 + OBSCURE))
        lean: Array = mix.rise * rise + mix.vogue * vogue
        return lean

    def extended(self, to: Extension) -> Self:
        vogue = np.where(to.counts, to.by_movie(self.vogue), np.log(OBSCURE, dtype=np.float32))
        return replace(self, rise=to.by_movie(self.rise), vogue=vogue, growing=to.by_movie(self.growing))


def _rise(events: Ratings, shares: Array, weights: Array) -> Array:
    """The ratios are drawn toward 1 by as much as they look like chance, so random dates leave them there."""
    mean = float(np.average(weights, weights=shares))
    recent, expected = events.counts(shares * weights), events.counts(shares) * mean
    # Empirical Bayes: the ratios' variance, less the part that chance gives them.
    by_chance = events.counts(shares**2) * np.average((weights - mean) ** 2, weights=shares)
    trust = (expected + 3) ** -2
    variance = trust @ ((recent - expected) ** 2 - by_chance) / (trust @ expected**2)
    prior = by_chance.sum() / expected.sum() / max(variance, 1e-9) + 0.1
    ratios: Array = (recent + prior) / (expected + prior)
    return ratios


def emphasis(histories: Ratings, boost: float) -> Array | float:
    """For each film of a history, 1 on average. The latest of a diary counts 1 + `boost` times an old one.

    A film from a day with more than a diary has counts as old, as its date is only when it was typed in.
    """
    if not boost or (times := histories.times) is None:
        return 1
    users, last = histories.users, np.full(len(histories), -np.inf)
    np.fmax.at(last, users, times)
    recency = np.nan_to_num(np.exp((times - last[users]) / MEMORY)) * (histories.same_day() <= DIARY)
    weights = 1 + boost * recency
    evened: Array = weights * histories.movies.lengths[users] / np.bincount(users, weights)[users]
    return evened.astype(np.float32)
