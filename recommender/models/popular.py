"""The baseline that every report shows: the most liked or watched movies, whoever asks."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from loader.core.packed import Array
from recommender.models.explaining import Cause, UserHistory
from recommender.models.extension import Extension
from recommender.models.protocol import Scope, Scores
from recommender.models.ratings import Ratings, is_view
from recommender.models.training import Training


@dataclass(frozen=True)
class Popular:
    likes: Array
    viewers: Array | None = None  # how many of each movie's likes are views, if any are

    @classmethod
    def fit(cls, training: Training) -> Popular:
        ratings, views = training.ratings, is_view(training.ratings.stars)
        likes = ratings.likes(training.like_from).counts().astype(np.float32)
        return cls(likes, ratings.where(views).counts() if views.any() else None)

    def extended(self, to: Extension) -> Popular:
        return Popular(to.by_movie(self.likes), None if self.viewers is None else to.by_movie(self.viewers))

    def score(self, histories: Ratings, scope: Scope) -> Scores:
        return Scores(np.tile(self.likes, (len(histories), 1)), blank=np.zeros(len(histories), bool))

    def explain(self, scores: Scores, history: UserHistory, movies: Array) -> list[list[Cause]]:
        return [[self.cause(movie)] for movie in movies.tolist()]

    def cause(self, movie: int) -> Cause:
        if likes := int(self.likes[movie]):
            viewers = 0 if self.viewers is None else self.viewers[movie]
            verb = "liked" if not viewers else "watched" if viewers == likes else "watched or liked"
            return Cause("popular", f"{verb} by {likes:,} {'person' if likes == 1 else 'people'}")
        if self.viewers is not None:
            return Cause(
                "popular", "among the best of the films that are left, though it has no audience yet"
            )
        return Cause("popular", "among the best of the films that are left, though nobody has liked it yet")
