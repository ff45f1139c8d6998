"""Scores together with what a list's rows need: the posteriors for their stars, and their reasons."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from loader.core.packed import Array
from recommender.answers.reasons import YOU, Reason, reasons_from
from recommender.models.numerics.top import NEVER
from recommender.models.protocol import Model, Posteriors, Scores
from recommender.models.ratings import Ratings
from recommender.trained import Trained

MOOD = 0.7  # how far tonight's films outweigh a lifetime's taste


@dataclass(frozen=True, eq=False)
class ExplainedScores:
    values: Array  # users × `movies`
    movies: Array
    source: Scores  # as the model gave them
    posteriors: Posteriors | None  # none where the data is views
    blank: Array  # marks the users who get popular films
    # Takes a user, movies, and the user's name, or YOU.
    explain: Callable[[int, Array, str], list[list[Reason]]]


def explained(
    trained: Trained, model: Model, scores: Scores, histories: Ratings, you: str | None
) -> ExplainedScores:
    blank = scores.blank_users(histories)

    def explain(user: int, movies: Array, who: str) -> list[list[Reason]]:
        explainer = trained.popular if blank[user] else model
        history = trained.history_of(histories, user)
        return reasons_from(explainer.explain(scores, history, movies), history, trained.catalogue, who, you)

    posteriors = scores.posteriors or (trained.traits.place(histories) if trained.traits else None)
    return ExplainedScores(scores.values, scores.movies, scores, posteriors, blank, explain)


def with_mood(scores: ExplainedScores, mood_ids: set[str]) -> ExplainedScores:
    """Lean the users' scores toward the mood in the last row. A geometric mean makes a film suit both."""
    own, mood = scores.values[:-1], scores.values[-1:]

    def relative(values: Array) -> Array:
        positive = np.maximum(values, 0)
        share: Array = positive / positive.max(axis=1, keepdims=True, initial=1e-12) + 0.01
        return share

    def explain(user: int, movies: Array, who: str) -> list[list[Reason]]:
        by_mood, by_taste = scores.explain(len(own), movies, YOU), scores.explain(user, movies, who)
        reasons = []
        for at, (tonight, always) in enumerate(zip(by_mood, by_taste, strict=True)):
            # Each history holds the mood's films too, but no reason may call them one member's own.
            theirs = [reason for reason in always if reason.films and mood_ids.isdisjoint(reason.films)]
            tonight = [reason for reason in tonight if reason.films]
            reasons.append(tonight + theirs[:1] or scores.explain(user, movies[at : at + 1], YOU)[0])
        return reasons

    values = relative(own) ** (1 - MOOD) * relative(mood) ** MOOD
    values[own == NEVER] = NEVER
    return replace(scores, values=values, blank=scores.blank[:-1], explain=explain)


def with_shared(scores: ExplainedScores, shared_ids: set[str]) -> ExplainedScores:
    """For a group that has just watched some films together, which no reason may call one member's own."""

    def explain(user: int, movies: Array, who: str) -> list[list[Reason]]:
        both = zip(scores.explain(user, movies, YOU), scores.explain(user, movies, who), strict=True)
        return [
            [
                own if shared_ids.isdisjoint(own.films) else shared
                for shared, own in zip(*reasons, strict=True)
            ]
            for reasons in both
        ]

    return replace(scores, explain=explain)
