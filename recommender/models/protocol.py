"""What a model does. It only scores and explains; `answers.ranker` turns its scores into lists."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from loader.core.packed import Array
from recommender.models.explaining import Cause, UserHistory
from recommender.models.extension import Extension
from recommender.models.ratings import Ratings
from recommender.models.training import Training

CANDIDATES = 400


class Posteriors(NamedTuple):
    """For each of some users, the trait model's Gaussian over their preferences and, last, their bias."""

    means: Array
    covariances: Array
    noises: Array  # the variance of each user's ratings around their affinities
    pulls: Array  # parallel to the histories' ratings: the weight of that movie's factors in the mean


class Scope(NamedTuple):
    """What lists will be cut from. A model may ignore it, and score every movie."""

    size: int = CANDIDATES  # unseen movies to score for each user
    allowed: Array | None = None  # marks the movies that pass the filters, if there are any
    jointly: bool = False  # whether every user needs a score for the others' candidates too, as in a group


@dataclass(frozen=True, eq=False)
class Scores:
    values: Array  # a new users × movies array; higher is better, and NEVER rules a movie out
    candidates: Array | None = None  # the movies of the columns, in rising order, if not all were scored
    parts: Any = None  # whatever the model's `explain` needs to take the values apart
    blank: Array | None = None  # marks users who should get popular films; by default, those with no history
    posteriors: Posteriors | None = None  # saves working them out again for the predicted stars

    @property
    def movies(self) -> Array:
        """The movie of each column."""
        return np.arange(self.values.shape[1], dtype=np.int32) if self.candidates is None else self.candidates

    def blank_users(self, histories: Ratings) -> Array:
        return histories.movies.lengths == 0 if self.blank is None else self.blank


class Model(Protocol):
    """A frozen dataclass of arrays, numbers and other such dataclasses, so that it can be saved."""

    @classmethod
    def fit(cls, training: Training) -> Self: ...

    def extended(self, to: Extension) -> Self:
        """The same model for a catalogue that has gained films, without fitting it again."""

    def score(self, histories: Ratings, scope: Scope) -> Scores: ...

    def explain(self, scores: Scores, history: UserHistory, movies: Array) -> list[list[Cause]]:
        """Why each of these movies scores well for one of the users."""
