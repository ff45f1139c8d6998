"""What our models are measured against, and the search that tunes it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from loader.core.packed import Array
from loader.core.schema import ACTOR, DIRECTOR, GENRE, KINDS
from recommender.evaluation.ease import Ease
from recommender.evaluation.peers import Peer
from recommender.models.numerics.sparse import Sparse, sparse
from recommender.models.ratings import Ratings, is_like
from recommender.models.settings import Setting
from recommender.models.training import Training

POINTS = {DIRECTOR: 4, ACTOR: 3, GENRE: 5}  # for sharing one


@dataclass(frozen=True)
class SharedLinks:
    """The rule of Neo4j's recommendations example: points for each link shared with each liked film."""

    links: Sparse
    points: Sparse
    like_from: float

    @classmethod
    def fit(cls, training: Training) -> SharedLinks:
        graph = training.graph
        by_kind = np.array([POINTS.get(kind, 0) for kind in KINDS], np.float32)
        points = sparse(graph.links, len(graph), by_kind[graph.kind_numbers(graph.links.values)])
        return cls(sparse(graph.links, len(graph)), points, training.like_from)

    def scores(self, histories: Ratings) -> Array:
        scores: Array = (histories.likes(self.like_from).matrix() @ self.links @ self.points.T).toarray()
        return scores


@dataclass(frozen=True)
class RecentlyPopular:
    """A rating counts e^(-the share of all ratings that came after it ÷ `memory`)."""

    counts: Array

    @classmethod
    def fit(cls, training: Training, memory: float, likes: int, heavy: float) -> RecentlyPopular:
        """With `likes`, only those count. `heavy` holds back a day on which a user rated many films."""
        ratings = training.once(_in_order)
        assert ratings.times is not None
        _, moments, sizes = np.unique(np.floor(ratings.times), return_inverse=True, return_counts=True)
        weights = np.exp((np.cumsum(sizes) / len(moments) - 1) / memory)[moments]
        weights *= ratings.same_day() ** -float(heavy)
        return cls(ratings.counts(weights * is_like(ratings.stars, training.like_from) if likes else weights))

    def scores(self, histories: Ratings) -> Array:
        return np.tile(self.counts, (len(histories), 1))


@dataclass(frozen=True)
class Baseline:
    """A way to fit a peer, with settings that are searched on the validation rows."""

    fit: Callable[..., Peer]
    start: Mapping[str, float] = field(default_factory=dict)  # of the search, for each setting
    steps: Mapping[str, Sequence[float]] = field(default_factory=dict)


PENALTIES = (3, 10, 30, 100, 200, 400, 800, 1600, 4000, 10_000, 30_000, 100_000, 300_000)
_PLAIN = {"penalty": PENALTIES, "power": (0, 1, 2), "likes": (0, 1)}
_WEIGHTS = {
    "given": (0, 0.25, 0.5, 0.75, 1),
    "listed": (0, 0.1, 0.15, 0.25, 0.35),
    "heavy": (0, 0.25, 0.5),
    "dropout": (0, 0.3, 0.6, 1.2),
    "genres": (0, 3, 10, 30),
}
_START = {"penalty": 400.0, "power": 1.0, "likes": 0}
BASELINES = {
    "ease": Baseline(Ease.fit, _START, _PLAIN),
    "weighted-ease": Baseline(Ease.fit, _START | dict.fromkeys(_WEIGHTS, 0.0), _PLAIN | _WEIGHTS),
    "recently-popular": Baseline(
        RecentlyPopular.fit,
        {"memory": 0.1, "likes": 1, "heavy": 0.0},
        {"memory": (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 2), "likes": (0, 1), "heavy": (0, 0.5, 1)},
    ),
    "shared-links": Baseline(SharedLinks.fit),
}
SETTINGS = {
    f"{name}.{setting}": Setting(baseline.start[setting], steps[0], steps[-1])
    for name, baseline in BASELINES.items()
    for setting, steps in baseline.steps.items()
}


def climb(
    score: Callable[..., float], start: Mapping[str, Any], steps: Mapping[str, Sequence[Any]]
) -> dict[str, Any]:
    """Move one setting at a time to its next value, for as long as any such move scores better.

    >>> climb(lambda x: -abs(x - 3), {"x": 1}, {"x": [0, 1, 2, 3, 4]})
    {'x': 3}
    """
    best, before, scored = dict(start), None, cache(score)
    while best != before:
        before = best
        for name, values in steps.items():
            at = values.index(best[name])
            for onward in (values[at + 1 :], values[:at][::-1]):
                for value in onward:
                    if scored(**best | {name: value}) <= scored(**best):
                        break
                    best = best | {name: value}
    return best


def _in_order(training: Training) -> Ratings:
    return training.ratings.in_order()
