"""For each film, the films that its viewers watch at about the same point of their histories."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from loader.core.packed import Array, Ragged
from recommender.models.extension import Extension
from recommender.models.numerics.blocks import Blocks
from recommender.models.ratings import Ratings
from recommender.models.training import Training

WAYS = ("straight_after", "after", "before", "around")  # in which a target is near its source
AFTER, BEFORE = WAYS.index("after"), WAYS.index("before")
PRIOR = 10  # viewers added to every film's, so that a handful cannot give one a large share
RARE = 0.002  # a share that is as good as none
MEMORY = 3.0  # steps back in a history, over which a film's pull falls to a third


class Steps(NamedTuple):
    """Parallel arrays: the edges from the last films of some histories."""

    users: Array
    back: Array  # 0 for an edge from the user's last film
    edges: Array
    targets: Array


@dataclass(frozen=True, eq=False)
class Transitions:
    targets: Ragged  # of each movie's edges, the strongest first
    lifts: Array  # edges × WAYS: log(1 + the share of the source's viewers ÷ RARE)
    pulls: Array  # parallel to the edges: one number for all four, by which candidates are found
    viewers: Array
    original: Array  # see `Catalogue.original`. Only originals have edges.
    window: int  # how many steps apart two films may be

    @classmethod
    def fit(cls, histories: Blocks[Ragged], training: Training) -> Self:
        """`histories` are as `histories_in` gives them."""
        from recommender.models.next.counting import count

        original, window = training.original, int(training.setting("next.window"))
        viewers = histories.sum(_viewers, len(original))
        # A film with few viewers cannot tell many targets apart.
        limits = np.minimum(4 * viewers + 1, training.setting("next.edges"))
        targets, counts = count(histories, viewers, limits, window)
        shares = counts / (viewers + PRIOR).astype(np.float32)[targets.rows, None]
        pulls = np.sqrt(shares[:, AFTER] + 0.3 * shares[:, BEFORE])
        return cls(targets, np.log1p(shares / RARE).astype(np.float16), pulls, viewers, original, window)

    def extended(self, to: Extension) -> Self:
        targets, were = to.edges(self.targets)
        viewers = to.by_movie(self.viewers)
        return type(self)(targets, self.lifts[were], self.pulls[were], viewers, to.original, self.window)

    def latest(self, histories: Ratings) -> Ratings:
        """The last films of each history, in order."""
        in_order = histories.in_order()
        return in_order.where(in_order.from_end() < self.window)

    def steps(self, latest: Ratings) -> Steps:
        edges, owners = self.targets.spans(self.original[latest.movies.values])
        return Steps(latest.users[owners], latest.from_end()[owners], edges, self.targets.values[edges])

    def pull(self, steps: Steps) -> Array:
        pulls: Array = self.pulls[steps.edges] * np.exp(-np.arange(self.window) / MEMORY)[steps.back]
        return pulls

    def shares(self, edges: Array | slice) -> Array:
        """Edges × WAYS."""
        shares: Array = np.expm1(self.lifts[edges].astype(np.float32)) * RARE
        return shares


def histories_in(training: Training) -> Blocks[Ragged]:
    """Each user's dated films from the first to the last, as originals."""
    return training.blocks.map(_in_order, training.original)


def _in_order(block: Ratings, original: Array) -> Ragged:
    movies = block.in_order().movies
    return replace(movies, values=original[movies.values].astype(np.int32))


def _viewers(histories: Ragged, n_movies: int) -> Array:
    return np.bincount(histories.values, minlength=n_movies)
