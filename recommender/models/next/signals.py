"""Finds the films that could come next, and describes each by a few numbers."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from loader.core.packed import Array
from recommender.models.extension import Extension
from recommender.models.next.transitions import WAYS, Steps, Transitions
from recommender.models.numerics.vectors import binned
from recommender.models.ratings import Ratings
from recommender.models.training import Training
from recommender.models.walk.model import Walk

SPANS = (0.1, 2.0, 8.0)  # steps back, over which the last films' lifts are averaged
SIGNALS = 7 + len(SPANS) * len(WAYS)
# The signals' weights before any learning: the rough score, and coming straight after the last film.
GUESS = np.bincount([0, 7], [2.0, 0.7], SIGNALS).astype(np.float32)
WALK = 0.1  # how much the walk counts in the rough score


class Candidates(NamedTuple):
    rough: Array  # users × all movies: a first score, which is 0 for a film that cannot come next
    movies: Array  # users × the best by that
    signals: Array  # users × those × SIGNALS.


@dataclass(frozen=True, eq=False)
class Signals:
    transitions: Transitions
    walk: Walk
    fame: Array  # the log of each movie's share of all viewings
    size: int  # candidates for each user

    @classmethod
    def of(cls, transitions: Transitions, training: Training) -> Self:
        size = int(training.setting("next.candidates"))
        return cls(transitions, training.once(Walk.fit), _fame(transitions), size)

    def extended(self, to: Extension) -> Self:
        transitions = self.transitions.extended(to)
        return type(self)(transitions, to.once(self.walk), _fame(transitions), self.size)

    def __call__(self, histories: Ratings) -> Candidates:
        transitions, users, n_movies = self.transitions, len(histories), histories.n_movies
        latest = transitions.latest(histories)
        steps, by_walk = transitions.steps(latest), self.walk.sums(histories)
        pulls = binned(
            steps.users * np.int64(n_movies) + steps.targets, transitions.pull(steps), by_walk.size
        )
        rough = pulls.reshape(by_walk.shape)
        rough += WALK * by_walk
        rough += np.exp(self.fame)  # which orders the films that nothing leads to
        rough[histories.users, transitions.original[histories.movies.values]] = 0
        cut = max(n_movies - self.size, 0)
        movies, rows = np.argpartition(rough, cut, axis=1)[:, cut:], np.arange(users)[:, None]

        # Each row of `profiles` averages over a user's last films, or over as many as they have.
        back = np.arange(transitions.window)
        profiles = np.exp(-back / np.array(SPANS)[:, None]) * (back < latest.movies.lengths[:, None, None])
        profiles = (profiles / (profiles.sum(axis=2, keepdims=True) + 1e-9)).astype(np.float32)
        recent_fame = np.zeros((users, len(back)), np.float32)
        recent_fame[latest.users, latest.from_end()] = self.fame[latest.movies.values]
        recent_fame = np.matvec(profiles, recent_fame)

        fame, signals = self.fame[movies], np.empty((*movies.shape, SIGNALS), np.float32)
        signals[..., 0] = np.log(rough[rows, movies] + 1e-9)
        signals[..., 1] = signals[..., 0].max(axis=1, keepdims=True)
        signals[..., 2] = np.log(by_walk[rows, movies] + 0.02)
        signals[..., 3] = fame
        signals[..., 4] = recent_fame[:, :1]
        signals[..., 5] = fame - recent_fame[:, 1:2]
        signals[..., 6] = np.log1p(histories.movies.lengths)[:, None]
        lifts = (profiles @ self._lifts(steps, movies, n_movies)).reshape(users, len(SPANS), -1, len(WAYS))
        signals[..., 7:] = lifts.swapaxes(1, 2).reshape(*movies.shape, -1)
        return Candidates(rough, movies, signals)

    def _lifts(self, steps: Steps, movies: Array, n_movies: int) -> Array:
        """Users × steps back × (candidate, way)."""
        users, size = movies.shape
        columns = np.full((users, n_movies), -1, np.int16)
        columns[np.arange(users)[:, None], movies] = np.arange(size)
        columns = columns.take(steps.users * n_movies + steps.targets)
        hits, window = np.flatnonzero(columns >= 0), self.transitions.window
        lifts = np.zeros((users * window * size, len(WAYS)), np.float32)
        places = (steps.users[hits] * window + steps.back[hits]) * size + columns[hits]
        lifts[places] = self.transitions.lifts.take(steps.edges[hits], axis=0)
        return lifts.reshape(users, window, -1)


def _fame(transitions: Transitions) -> Array:
    viewers = transitions.viewers + 1
    fame: Array = np.log(viewers / viewers.sum(), dtype=np.float32)
    return fame
