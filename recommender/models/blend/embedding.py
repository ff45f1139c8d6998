"""Every movie as a short vector, from who watches it. The fewer do, the more its description decides."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from loader.core.packed import Array
from recommender.models.description import Description
from recommender.models.extension import Extension
from recommender.models.numerics.jit import compilable
from recommender.models.numerics.vectors import cosines
from recommender.models.placing import expected_counts, predicted
from recommender.models.ratings import Ratings, Weighing, squares
from recommender.models.training import Training

if TYPE_CHECKING:
    from recommender.models.numerics.products import Rows

DAMPING = 0.2  # components weaker than this share of the strongest count for less and less
SMOOTHING = 15.0  # viewers added to every movie's, so that a handful cannot give one a long vector
HALF_SURE = 5.0  # ratings, with which a movie is placed half by them and half by its description
UNPROVEN = 0.3  # an unrated movie is taken to have this share of the viewers that are expected of it
YOUNG = 3  # years before the horizon, from which a film has had little chance to be rated
SETTLED = 8  # years, after which it has found most of its audience
PRESENT = 5  # years before the horizon. A young film is taken to draw the viewers of the films of then.
YOUTH = 0.6  # a young film is taken to have this share of the viewers that it is yet to find


class _Placed(NamedTuple):
    vectors: Array
    audience: Array
    doubt: Array
    expected: Array
    imputed: Array
    to_come: Array


@dataclass(frozen=True, eq=False)
class Embedding:
    """A low-rank form of the item-to-item regression under a heavy penalty, which suits a short history.

    The weight of movie i for movie j is vectors[i] · vectors[j] × audience[j].
    """

    viewers: Array  # each movie's weighted number
    profiles: Array  # the mean of those viewers' tastes
    horizon: int  # the year of the newest films that the users could have seen
    vectors: Array
    audience: Array  # the viewers, with those that are imputed
    doubt: Array  # the share of each vector that is predicted
    expected: Array  # the viewers that the description leads one to expect
    imputed: Array  # the share of those that the movie is taken to have, beside its real ones
    to_come: Array  # the imputed viewers that it has because it is young

    @classmethod
    def fit(cls, interest: Weighing, training: Training, rng: np.random.Generator) -> Embedding:
        from recommender.models.numerics.products import Tall
        from recommender.models.numerics.solvers import leading_components

        viewers = training.blocks.sum(squares, interest).astype(np.float32)
        scale, rank = (viewers + SMOOTHING) ** -0.5, int(training.setting("blend.rank"))
        matrix = Tall.of(training.blocks, len(scale), _scaled, interest, scale)
        values, right = leading_components(matrix, rank, rng, rounds=3)
        profiles = right * np.sqrt(values**2 / (values**2 + DAMPING * values[0] ** 2))
        profiles /= (scale * np.maximum(viewers, 1e-6))[:, None]
        known = viewers, profiles, training.once(horizon_of)
        return cls(*known, *_placed(*known, training.once(Description.of), training.totals.counts))

    def extended(self, to: Extension) -> Embedding:
        known = to.by_movie(self.viewers), to.by_movie(self.profiles), self.horizon
        return Embedding(*known, *_placed(*known, to.description, to.counts))

    @compilable
    def closeness(self, movie: int, others: Array) -> Array:
        return cosines(self.vectors, others, self.vectors[movie])


def unit_rows(rows: Array) -> Array:
    unit: Array = rows / np.sqrt(np.vecdot(rows, rows) + 1e-20)[:, None]
    return unit


def _placed(
    viewers: Array, profiles: Array, horizon: int, description: Description, counts: Array
) -> _Placed:
    """Every movie gains some viewers of the kind that its description predicts.

    That a young film has few ratings says little. If outside votes vouch for it, it is expected to draw what
    it would have drawn some years before the horizon.
    """
    years, has_votes = description.graph.years, description.graph.facts.votes > 0
    so_far, settled = expected_counts(description, viewers, np.minimum(years, horizon - SETTLED))
    youth = np.clip((years - horizon + YOUNG) / (YOUNG + 1), 0, 1) * has_votes
    to_come, doubt = youth * np.maximum(settled - so_far, 0), 1 / (1 + (counts / HALF_SURE) ** 2)
    gained = UNPROVEN * doubt * so_far + YOUTH * to_come

    expected = predicted(description, profiles, counts, years - youth * (years - horizon + PRESENT))
    audience = viewers + gained + SMOOTHING
    vectors = (profiles + doubt[:, None] * (expected - profiles)) * (1 - SMOOTHING / audience)[:, None]
    parts = vectors, audience, doubt, so_far + to_come, gained / (so_far + to_come), YOUTH * to_come
    return _Placed(*(part.astype(np.float32) for part in parts))


def horizon_of(training: Training) -> int:
    """It takes one user in fifty, so that a few people who import newer films do not move it."""
    users = np.cumsum(training.blocks.sum(_by_newest_year, training.graph.years))
    return int(users.searchsorted(np.ceil(0.98 * (users[-1] - 1)), side="right"))


def _by_newest_year(block: Ratings, years: Array) -> Array:
    """For each year, the users whose newest film is from then."""
    movies = block.movies
    newest = np.maximum.reduceat(years[movies.values], movies.starts[:-1][movies.lengths > 0])
    return np.bincount(newest, minlength=years.max() + 1)


def _scaled(block: Ratings, interest: Weighing, scale: Array) -> Rows:
    from recommender.models.numerics.products import Rows

    return Rows(block.movies, interest(block) * scale[block.movies.values], block.n_movies)
