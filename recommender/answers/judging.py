"""One model's view of some histories: every movie's score, and on request the reasons for a few."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from loader.packed import Array
from recommender.answers.reasons import Reasoner, Reasons
from recommender.models.ranking import NEVER
from recommender.models.ratings import SEEN, Ratings
from recommender.models.traits.model import People
from recommender.trained import Trained

MOOD = 0.7  # how far tonight's films outweigh a lifetime's taste


@dataclass(frozen=True)
class Judgement:
    scores: Array  # users × movies; NEVER for what a user has seen
    people: People
    blank: Array  # the users of whom the model knows nothing, and who get popular films
    explain: Callable[[int, Array, str], Reasons]  # for a user, some movies, and what to call the user


def judge(
    trained: Trained, model: str, seen: Ratings, traverse: Callable[[Ratings], Array] | None = None
) -> Judgement:
    """`traverse` stands in for the rule's sparse form where the store can run the rule itself."""
    histories = seen if seen.stars.min(initial=SEEN) >= SEEN else seen.where(seen.stars >= SEEN)
    people = trained.traits.place(histories)
    blank = (histories.likes(trained.like_from) if model == "rule" else histories).movies.lengths == 0
    if model == "blend":
        weighing = trained.blend.weigh(histories, people)
        scores = weighing.scores
    elif model == "rule" and traverse:
        scores = traverse(histories)
    else:
        scores = getattr(trained, model).scores(histories)
    scores[blank] = trained.popular.likes
    scores[:, trained.catalog.repeats] = NEVER
    scores[seen.users, trained.catalog.original[seen.movies.values]] = NEVER

    def explain(user: int, movies: Array, who: str) -> Reasons:
        reasoner = Reasoner(trained, histories, user, who)
        if blank[user] or model == "popular":
            return reasoner.popular(movies)
        if model == "blend":
            return reasoner.blend(movies, weighing)
        return reasoner.rule(movies) if model == "rule" else reasoner.traits(movies, people)

    return Judgement(scores, people, blank, explain)


def leaning(own: Judgement, mood: Judgement, mood_ids: set[str]) -> Judgement:
    """People's own tastes, leaned toward one mood. A geometric mean, so a film has to suit both."""

    def relative(scores: Array) -> Array:
        positive = np.maximum(scores, 0)
        share: Array = positive / np.maximum(positive.max(axis=1, keepdims=True), 1e-12) + 0.01
        return share

    def explain(user: int, movies: Array, who: str) -> Reasons:
        tonight, always = mood.explain(0, movies, "you"), own.explain(user, movies, who)
        reasons = []
        for at, (first, rest) in enumerate(zip(tonight, always, strict=True)):
            # The histories hold tonight's films too, but those are no one member's own.
            theirs = [reason for reason in rest if reason.films and mood_ids.isdisjoint(reason.films)]
            reasons.append(first + theirs[:1] or own.explain(user, movies[at : at + 1], "you")[0])
        return reasons

    scores = relative(own.scores) ** (1 - MOOD) * relative(mood.scores) ** MOOD
    scores[own.scores == NEVER] = NEVER
    return replace(own, scores=scores, explain=explain)
