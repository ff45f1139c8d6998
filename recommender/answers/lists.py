"""A judgement becomes lists: filtered, ranked and cut, with stars and reasons on each row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, repeat

import numpy as np

from loader.packed import Array
from recommender.answers.judging import Judgement
from recommender.answers.reasons import Reason
from recommender.answers.variety import POOL, varied
from recommender.answers.wishes import Wishes
from recommender.models.ranking import NEVER, top
from recommender.models.ratings import DISLIKE_UP_TO
from recommender.trained import Trained


@dataclass(slots=True)
class Recommendation:
    user: str | None
    rank: int
    movie_id: str
    title: str
    year: int | None
    genres: tuple[str, ...]
    imdb_id: str | None
    score: float
    stars: float  # for a group, this and the next three are of the member who would like it least
    low: float
    high: float
    like_probability: float
    reasons: tuple[str, ...]
    paths: tuple[Reason, ...] = field(repr=False)  # the same reasons, with the films and people they name


@dataclass(slots=True)
class GroupRecommendation(Recommendation):
    stars_by_user: dict[str, float]


@dataclass(frozen=True)
class Lister:
    trained: Trained
    wishes: Wishes
    excluded: Array

    @classmethod
    def of(cls, trained: Trained, wishes: Wishes, notes: list[str]) -> Lister:
        return cls(trained, wishes, wishes.excluded(trained.catalog, notes))

    def each(self, judgement: Judgement, users: Sequence[str | None]) -> Iterator[Recommendation]:
        """A list for each user."""
        scores, film = self._wished(judgement.scores), self.trained.catalog.film
        lists, everyone = self._cut(scores), np.arange(len(users))
        grid = np.zeros((len(users), max(map(len, lists))), int)  # the lists side by side, some padded
        for row, movies in zip(grid, lists, strict=True):
            row[: len(movies)] = movies
        forecast = self.trained.traits.forecast(judgement.people, everyone, grid)
        figures = np.stack([scores[everyone[:, None], grid], *forecast], axis=-1).tolist()
        for at, (user, movies) in enumerate(zip(users, lists, strict=True)):
            why = (
                map(_columns, judgement.explain(at, movies, "you"))
                if self.wishes.reasons
                else repeat(((), ()))
            )
            for rank, movie, own, reasons in zip(count(1), movies.tolist(), figures[at], why):
                yield Recommendation(user, rank, *film(movie), *own, *reasons)  # type: ignore[call-arg]

    def together(self, judgement: Judgement, users: Sequence[str]) -> Iterator[GroupRecommendation]:
        """One list for all. A film stands by its worst rank; in a sum, the longer history would win."""
        scores = self._wished(judgement.scores)
        traits, every_movie = self.trained.traits, np.arange(scores.shape[1])
        forecasts = np.array([traits.forecast(judgement.people, at, every_movie) for at in range(len(users))])
        stars = forecasts[:, 0]
        fit = np.flatnonzero((scores > NEVER).all(axis=0) & (stars.min(axis=0) >= DISLIKE_UP_TO + 0.5))
        ranks = 1 + np.argsort(np.argsort(-scores[:, fit], axis=1, kind="stable"), axis=1)
        joint = np.full((1, scores.shape[1]), NEVER)
        joint[0, fit] = 1 / (ranks.max(axis=0) + ranks.mean(axis=0) / ranks.max(axis=0) / 2)
        (movies,) = self._cut(joint)
        by_member = [
            judgement.explain(at, movies, user) for at, user in enumerate(users) if self.wishes.reasons
        ]
        for row, movie in enumerate(movies.tolist()):
            figures = [joint[0, movie].item(), *forecasts[stars[:, movie].argmin(), :, movie].tolist()]
            best: dict[str | None, Reason] = {}  # for each member, and for tonight's mood
            for reason in (reason for reasons in by_member for reason in reasons[row]):
                best.setdefault(reason.who, reason)
            why = list(best.values())
            each = dict(zip(users, stars[:, movie].tolist(), strict=True))
            film = self.trained.catalog.film(movie)
            yield GroupRecommendation(", ".join(users), row + 1, *film, *figures, *_columns(why), each)  # type: ignore[call-arg]

    def _wished(self, scores: Array) -> Array:
        if self.wishes.discover:
            obscurity = self.trained.blend.obscurity(self.wishes.discover)
            scores = np.where(scores > 0, scores * obscurity, scores)
        scores[:, self.excluded] = NEVER
        return scores

    def _cut(self, scores: Array) -> list[Array]:
        n, variety = self.wishes.n, self.wishes.variety
        ranked = top(scores, POOL * n if variety else n)
        lists = ranked.split(ranked.values)
        return [varied(self.trained, movies, n, variety) for movies in lists] if variety else lists


def _columns(reasons: list[Reason]) -> tuple[tuple[str, ...], tuple[Reason, ...]]:
    return tuple([reason.text for reason in reasons]), tuple(reasons)
