"""The `next` model: the chance that each film is the next that a user watches."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from loader.core.errors import NotReadyError
from loader.core.packed import Array
from recommender.models.explaining import Cause, UserHistory
from recommender.models.extension import Extension
from recommender.models.next.network import Network
from recommender.models.next.reasons import in_a_row
from recommender.models.next.signals import Signals
from recommender.models.next.transitions import Transitions, histories_in
from recommender.models.popular import Popular
from recommender.models.protocol import Scope, Scores
from recommender.models.ratings import Ratings
from recommender.models.training import Training


def can_fit(training: Training) -> bool:
    return training.totals.has_times and training.setting("next.edges") > 0


def not_fitted() -> NotReadyError:
    return NotReadyError(
        "`next` needs a training on ratings or views that have dates, with `next.edges` above 0."
    )


@dataclass(frozen=True, eq=False)
class Next:
    signals: Signals
    network: Network
    popular: Popular

    @classmethod
    def fit(cls, training: Training) -> Self:
        from recommender.models.next.examples import fit_network
        from recommender.models.numerics.products import single_threaded_blas

        if not can_fit(training):
            raise not_fitted()
        histories = histories_in(training)
        with single_threaded_blas():
            network = fit_network(training, histories)
        return cls(
            Signals.of(Transitions.fit(histories, training), training), network, training.once(Popular.fit)
        )

    def extended(self, to: Extension) -> Self:
        return replace(self, signals=self.signals.extended(to), popular=to.once(self.popular))

    def score(self, histories: Ratings, scope: Scope) -> Scores:
        """The candidates have their chances. All other films come below them, by their rough scores."""
        values, movies, signals = self.signals(histories)
        chances, rows = self.network.chances(signals), np.arange(len(histories))[:, None]
        values *= chances.min(axis=1, keepdims=True) / (2 * values.max(axis=1, keepdims=True) + 1e-9)
        values[rows, movies] = chances
        # With neither a dated film nor one to walk from, there is nothing to go on.
        counts = histories.dated() | (self.signals.walk.shares(histories.stars) > 0)
        return Scores(values, blank=np.bincount(histories.users, counts, len(histories)) == 0)

    def explain(self, scores: Scores, history: UserHistory, movies: Array) -> list[list[Cause]]:
        """The last films that pull most, and the walk's strongest edges."""
        by_order = in_a_row(self.signals.transitions, history, movies)
        by_walk, causes = self.signals.walk.explain(scores, history, movies), []
        for movie, cause, walked in zip(movies.tolist(), by_order, by_walk, strict=True):
            own = [cause, *(each for each in walked if {*each.films} - {*cause.films})] if cause else walked
            causes.append(own or [self.popular.cause(movie)])
        return causes
