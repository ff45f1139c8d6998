"""How much a person will like a film, and how sure that is."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from recommender.models.ratings import Ratings
from recommender.trained import Trained


@dataclass(frozen=True)
class Prediction:
    user: str
    movie_id: str
    title: str
    year: int | None
    stars: float
    low: float  # the rating falls from low to high at least four times in five
    high: float
    like_probability: float


def predictions(
    trained: Trained, pairs: Sequence[tuple[str, int]], history_of: Callable[[str], Ratings]
) -> list[Prediction]:
    """A row for each (user, movie), in their order. Each user is placed once."""
    traits, rows_of = trained.require_traits(), defaultdict(list)
    for row, (user, _) in enumerate(pairs):
        rows_of[user].append(row)
    movies, figures = np.array([movie for _, movie in pairs], int), np.empty((4, len(pairs)))
    for user, rows in rows_of.items():
        figures[:, rows] = traits.forecast(traits.place(history_of(user)), 0, movies[rows])
    return [
        Prediction(user, *trained.catalogue.film(movie)[:3], *own)
        for (user, movie), own in zip(pairs, figures.T.tolist(), strict=True)
    ]
