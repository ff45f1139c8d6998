"""Scores become a list: what was seen is hidden, the rest is ranked and cut, and each row gets reasons."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from loader.packed import Array
from recommender.answers.reasons import Reason, popular_reasons, rule_reasons, trait_reasons
from recommender.models.ranking import NEVER, top
from recommender.models.ratings import Ratings
from recommender.trained import Trained

REASONS = {"rule": rule_reasons, "traits": trait_reasons, "popular": popular_reasons}
MODELS = tuple(REASONS)


@dataclass(frozen=True)
class Recommendation:
    user: str | None
    rank: int
    movie_id: str
    title: str
    year: int | None
    genres: tuple[str, ...]
    score: float
    stars: float
    low: float
    high: float
    like_probability: float
    reasons: tuple[str, ...]
    paths: tuple[Reason, ...] = field(repr=False)  # the same reasons, with the films and entities they name


def make_list(
    trained: Trained, model: str, user: str | None, history: Ratings, scores: Array, n: int
) -> list[Recommendation]:
    catalog = trained.catalog
    scores[:, catalog.original != np.arange(len(catalog))] = NEVER
    scores[history.users, catalog.original[history.movies.values]] = NEVER
    movies = top(scores, n).values
    forecast = np.transpose(trained.traits.forecast(trained.traits.people(history)[0], movies)).tolist()
    return [
        Recommendation(
            user,
            rank,
            *catalog.describe(movie),
            catalog.graph.genres_of(movie),
            float(scores[0, movie]),
            *forecast[rank - 1],
            tuple(reason.text for reason in reasons),
            tuple(reasons),
        )
        for rank, (movie, reasons) in enumerate(
            zip(movies.tolist(), REASONS[model](trained, history, movies), strict=True), 1
        )
    ]
