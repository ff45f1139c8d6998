"""The baseline that every report shows: the most liked movies, whoever asks."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from loader.packed import Array
from recommender.models.ratings import Ratings


@dataclass(frozen=True)
class Popular:
    likes: Array

    @classmethod
    def fit(cls, ratings: Ratings, like_from: float) -> Popular:
        return cls(ratings.likes(like_from).counts().astype(np.float32))

    def scores(self, histories: Ratings) -> Array:
        return np.tile(self.likes, (len(histories), 1))
