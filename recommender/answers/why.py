"""Where one film stands in a user's list, and what raises and lowers it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from recommender.answers.lists import NO_FORECAST, ListBuilder, Recommendation
from recommender.answers.reasons import YOU, called, reasons_from, telling
from recommender.answers.scoring import ExplainedScores
from recommender.models.blend.weighing import weighed
from recommender.models.numerics.top import top
from recommender.models.ratings import FEWEST_STARS, UNSURE, Ratings

LEADERS = 10  # films that another is compared with


@dataclass(slots=True)
class Why(Recommendation):
    """`reasons` has what raises the film. One that the list cannot hold has no rank and no score."""

    rank: int | None  # type: ignore[assignment]
    score: float | None  # type: ignore[assignment]
    out_of: int = 0  # the films that the list can hold
    against: tuple[str, ...] = ()
    parts: dict[str, float] = field(default_factory=dict, repr=False)  # of a `blend` score


def why(
    builder: ListBuilder,
    score: Callable[[ListBuilder], ExplainedScores],
    seen: Ratings,
    head: list[Recommendation],
    user: str | None,
    movie: int,
    named: set[str],
) -> Why:
    """`head` has the rows of `builder.for_head()`, for the first user of `seen`.

    `named` has the ids of the films in `like` and `dislike`.
    """
    trained, catalogue, model = builder.trained, builder.trained.catalogue, builder.query.model
    who, you = builder.who(user), builder.query.you
    scores, movies, ids = score(builder.after([])), np.array([movie]), [row.movie_id for row in head]
    forecast: tuple[Any, Any, Any, Any] = NO_FORECAST
    if trained.traits and scores.posteriors:
        stars, low, high, liking = (
            each.item() for each in trained.traits.forecast(scores.posteriors, 0, movies)
        )
        forecast = stars, low, high, liking
    row = Why(user, None, *catalogue.film(movie), None, *forecast, (), ())
    row.facts = catalogue.facts(movie)

    rest = score(after := builder.after(ids))
    values = after.adjusted(rest)
    columns = top(values, values.shape[1])[0]
    order = [*catalogue.positions(ids).tolist(), *rest.movies[columns].tolist()]
    row.out_of = len(order)
    if movie not in order:
        barred = tuple(_bars(builder, seen, movie, row.movie_id in named, called(who, you)))
        return replace(row, against=barred or (f"the model {model} does not reach it",))
    row.rank = order.index(movie) + 1
    row.score = [*(each.score for each in head), *values[0, columns].tolist()][row.rank - 1]

    reasons = telling(builder.reasons(scores, 0, movies, who)[0])
    if model == "blend" and not scores.blank[0]:
        history = trained.history_of(seen.certain(), 0)
        found = weighed(trained.blend, scores.source, history, movie, np.array(order[:LEADERS]))
        raising, lowering = reasons_from([found.raising, found.lowering], history, catalogue, who, you)
        row.parts = found.parts
        reasons, row.against = reasons + raising, tuple(reason.text for reason in lowering)
    if row.rank > LEADERS and not row.against:
        row.against = (f"its score is {row.score:.3g}, and that of the first film {head[0].score:.3g}",)
    return replace(row, reasons=tuple(reason.text for reason in reasons), paths=tuple(reasons))


def _bars(builder: ListBuilder, seen: Ratings, movie: int, is_named: bool, who: str) -> Iterator[str]:
    """What keeps a film out of the list, whatever its score."""
    facts = builder.trained.catalogue.facts(movie)
    known = {"runtime": facts.runtime, "language": facts.language, "country": facts.countries}
    for name, marks in builder.filters.items():
        if not marks[movie]:
            yield f"the filter {name} leaves it out" + (
                "" if known.get(name, True) else ", as that is not known"
            )
    own = seen.stars[seen.movies.span(0)][builder.trained.catalogue.original[seen.movies[0]] == movie]
    if is_named:
        yield "you named it for this list"
    elif len(own) and own.max() == UNSURE:
        whose = "yours" if who == YOU else who
        yield f"an unmatched row of {whose} is probably this film, so lists leave it out"
    elif len(own):
        have = "have" if who == YOU else "has"
        did = f"gave it ★ {own.max():g}" if own.max() >= FEWEST_STARS else f"{have} seen it"
        yield f"{who} {did}, and lists hold only films that {who} {have} not seen"
