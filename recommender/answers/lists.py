"""Builds the rows of a list, with stars and reasons, for a user or a group."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, repeat
from operator import attrgetter
from typing import Any

import numpy as np

from loader.core.packed import Array, Ragged
from recommender.answers.about import About
from recommender.answers.arguments import as_text
from recommender.answers.query import Query
from recommender.answers.ranker import Ranker, Scorer
from recommender.answers.reasons import YOU, Reason, telling
from recommender.answers.scoring import ExplainedScores, explained
from recommender.answers.variety import PAGE, POOL, varied
from recommender.catalogue import Facts
from recommender.models.numerics.top import NEVER, top
from recommender.models.protocol import CANDIDATES, Scope
from recommender.models.ratings import DISLIKE_UP_TO, Ratings
from recommender.trained import Trained

DISCOVERY = 50  # candidates for each place in a list with `discover`
DEPTH = 4  # candidates for each place in any list
ABOUT = 2000  # candidates with `about`, where fit may count for more than taste
TASTE = 0.33  # there, the power of the score; that of the fit is 1
NO_FORECAST = (None,) * 4
_TEXT = attrgetter("text")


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
    # The next four are None where the data is views. For a group, they are of whoever would like it least.
    stars: float | None
    low: float | None
    high: float | None
    like_probability: float | None
    reasons: tuple[str, ...]
    paths: tuple[Reason, ...] = field(repr=False)  # the same reasons, with the films and people they name
    properties: dict[str, Any] = field(default_factory=dict, repr=False, kw_only=True)
    facts: Facts = field(default=Facts(), repr=False, kw_only=True)


@dataclass(slots=True)
class GroupRecommendation(Recommendation):
    stars_by_user: dict[str, float]


@dataclass(frozen=True, eq=False)
class ListBuilder:
    """A list's *head* is cut from a few hundred candidates, and the rest from all the films that are left.

    So no page repeats a film of an earlier one, or passes one over.
    """

    trained: Trained
    query: Query
    ranker: Ranker
    places: range  # that get rows, counted from 0
    filters: dict[str, Array]  # by option, the movies that pass
    about: About | None
    head_rows: int | None = None  # how many came before, if those places are after the head

    @classmethod
    def of(
        cls,
        trained: Trained,
        query: Query,
        notes: list[str],
        by_where: Array | None = None,
        score: Scorer | None = None,
        jointly: bool = False,
    ) -> ListBuilder:
        """`score` is another form of the model's own, such as the store's. `Scope` explains `jointly`."""
        # Both of these options draw on films far down the order of scores.
        depth = query.n * (POOL if query.variety else 1) * (DISCOVERY if query.discover else 1)
        size = min(max(CANDIDATES, DEPTH * depth), len(trained.catalogue))
        filters = query.filtered(trained.catalogue, notes) | ({} if by_where is None else {"where": by_where})
        about = None
        if query.about is not None and (text := as_text(query.about).strip()):
            about = About.of(trained.catalogue, trained.blend.likeness.topics, text, notes)
            filters["about"], size = about.fit > 0, min(max(size, ABOUT), len(trained.catalogue))
        scope = Scope(size, np.all([*filters.values()], axis=0) if filters else None, jointly)
        score = score or trained.model(query.model).score
        ranker = Ranker(score, trained.popular, trained.catalogue.original, scope)
        return cls(trained, query, ranker, range(query.offset, query.offset + query.n), filters, about)

    @property
    def head(self) -> int:
        """Whole pages. Where the order depends on how many films are wanted, that is only the first."""
        n, query = self.query.n, self.query
        return (
            n
            if query.variety or query.discover or self.ranker.scope.jointly
            else max(CANDIDATES // DEPTH // n, 1) * n
        )

    def for_head(self) -> ListBuilder:
        query = replace(self.query, reasons=self.query.reasons and self.query.offset < self.head)
        return replace(self, query=query, places=range(self.head))

    def after(self, head: list[str]) -> ListBuilder:
        """For the places that follow the head, whose movies have these ids."""
        catalogue, scope = self.trained.catalogue, self.ranker.scope
        left = ~catalogue.marks(catalogue.positions(head))
        scope = scope._replace(
            size=len(left), allowed=left if scope.allowed is None else left & scope.allowed
        )
        places = range(max(self.places.start - len(head), 0), self.places.stop - len(head))
        return replace(self, ranker=replace(self.ranker, scope=scope), places=places, head_rows=len(head))

    def widened(self) -> ListBuilder | None:
        """With more candidates, unless every film that the filters allow is one already."""
        scope = self.ranker.scope
        if scope.size >= (len(self.trained.catalogue) if scope.allowed is None else scope.allowed.sum()):
            return None
        return replace(self, ranker=replace(self.ranker, scope=scope._replace(size=8 * scope.size)))

    def score(self, seen: Ratings) -> ExplainedScores:
        model = self.trained.model(self.query.model)
        return explained(self.trained, model, self.ranker.candidates(seen), seen.certain(), self.query.you)

    def for_each(self, scores: ExplainedScores, users: Sequence[str | None]) -> Iterator[Recommendation]:
        values, catalogue, traits = self.adjusted(scores), self.trained.catalogue, self.trained.traits
        columns = self._cut(values, scores.movies)
        movies, figures = scores.movies[columns.values], [values[columns.rows, columns.values].tolist()]
        if traits and scores.posteriors:
            figures += map(np.ndarray.tolist, traits.forecasts(scores.posteriors, 0, movies, columns.starts))
        else:
            figures += [repeat(None)] * len(NO_FORECAST)
        listed, facts = movies.tolist(), catalogue.facts
        cells = zip(map(catalogue.film, listed), map(facts, listed), *figures, strict=False)
        for at, (user, own) in enumerate(zip(users, columns.split(movies), strict=True)):
            why = self.reasons(scores, at, own, self.who(user)) if self.query.reasons else [[]] * len(own)
            for rank, reasons, cell in zip(count(self._first_rank), why, cells):
                (movie_id, title, year, genres, imdb_id), known, score, stars, low, high, liking = cell
                texts = tuple(map(_TEXT, reasons)) if reasons else ()
                row = Recommendation(
                    user,
                    rank,
                    movie_id,
                    title,
                    year,
                    genres,
                    imdb_id,
                    score,
                    stars,
                    low,
                    high,
                    liking,
                    texts,
                    tuple(reasons),
                )
                row.facts = known
                yield row

    def for_group(self, scores: ExplainedScores, users: Sequence[str]) -> Iterator[GroupRecommendation]:
        traits, values, forecasts = self.trained.traits, self.adjusted(scores), None
        if traits and scores.posteriors:
            forecasts = np.array(
                [traits.forecast(scores.posteriors, at, scores.movies) for at in range(len(users))]
            )
            values[forecasts[:, 0] < DISLIKE_UP_TO + 0.5] = NEVER
        joint, catalogue, who = _joint_scores(values), self.trained.catalogue, ", ".join(users)
        columns = self._cut(joint, scores.movies).values
        movies = scores.movies[columns]
        by_member = [
            self.reasons(scores, at, movies, user) for at, user in enumerate(users) if self.query.reasons
        ]
        for row, column in enumerate(columns.tolist()):
            own = [] if forecasts is None else forecasts[:, :, column].tolist()
            figures = [joint[0, column].item(), *min(own, default=NO_FORECAST)]
            first: dict[str | None, Reason] = {}  # the first reason of each member, and of tonight's mood
            for reason in (reason for reasons in by_member for reason in reasons[row]):
                first.setdefault(reason.who, reason)
            why = tuple(map(_TEXT, first.values())), tuple(first.values())
            each = {user: stars for user, (stars, *_) in zip(users, own, strict=False)}
            film = catalogue.film(movie := int(movies[row]))
            listed = GroupRecommendation(who, row + self._first_rank, *film, *figures, *why, each)  # type: ignore[arg-type, call-arg]
            listed.facts = catalogue.facts(movie)
            yield listed

    def reasons(self, scores: ExplainedScores, user: int, movies: Array, who: str) -> list[list[Reason]]:
        reasons = scores.explain(user, movies, who)
        if about := self.about:  # what matched is the reason, so the last resort is not needed
            both = zip(movies.tolist(), reasons, strict=True)
            return [[about.reason(movie), *telling(own)] for movie, own in both]
        return reasons

    def who(self, user: str | None) -> str:
        """Whose films the reasons name, in a list for one user."""
        return YOU if user is None or self.query.you in (None, user) else user

    @property
    def _first_rank(self) -> int:
        return 1 + (self.head_rows or 0) + self.places.start

    def adjusted(self, scores: ExplainedScores) -> Array:
        values = scores.values
        if self.query.discover:
            obscurity = self.trained.blend.obscurity(self.query.discover, scores.movies)
            values = np.where(values > 0, values * obscurity, values)
        if self.about:
            by_taste = np.maximum(values, 0) / values.max(axis=1, keepdims=True, initial=1e-12) + 1e-3
            values = np.where(values > NEVER, by_taste**TASTE * self.about.fit[scores.movies], NEVER)
        return self.ranker.filtered(values, scores.movies)

    def _cut(self, values: Array, movies: Array) -> Ragged:
        """The columns of each row's list. `movies` has the movie of each column."""
        n, variety = self.places.stop, self.query.variety
        pool = POOL * (n if self.head_rows is None else max(n, 2 * PAGE))  # which is the same for every page
        ranked = top(values, pool if variety else n)
        if not variety and not self.places.start:
            return ranked
        lists = ranked.split(ranked.values)
        if variety:
            lists = [movies.searchsorted(varied(self.trained, movies[own], n, variety)) for own in lists]
        return Ragged.of([own[self.places.start :] for own in lists])


def _joint_scores(values: Array) -> Array:
    """One row for a group: a film stands by its worst rank, as in a sum the longer history would win.

    The mean rank breaks ties. A film that a member has seen or would dislike is out.
    """
    allowed = np.flatnonzero((values > NEVER).all(axis=0))
    ranks = 1 + np.argsort(np.argsort(-values[:, allowed], axis=1, kind="stable"), axis=1)
    joint = np.full((1, values.shape[1]), NEVER)
    joint[0, allowed] = 1 / (ranks.max(axis=0) + ranks.mean(axis=0) / ranks.max(axis=0) / 2)
    return joint
