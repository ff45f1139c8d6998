"""The baseline that every report shows: the most liked or watched movies, whoever asks."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from loader.core.packed import Array
from loader.titles.fame import expected_by_votes
from recommender.models.explaining import Cause, UserHistory
from recommender.models.extension import Extension
from recommender.models.facts import FactTable
from recommender.models.protocol import Scope, Scores
from recommender.models.ratings import Ratings, is_like, is_view
from recommender.models.training import Training

LEFT = "of the films that are left"  # in every reason that is a last resort
VOUCHED = 0.5  # a movie stands at least at this share of the likes that its outside votes lead one to expect


@dataclass(frozen=True, eq=False)
class Popular:
    likes: Array
    viewers: Array | None = None  # how many of each movie's likes are views, if any are
    facts: FactTable | None = None  # if any movie has outside votes

    @classmethod
    def fit(cls, training: Training) -> Popular:
        likes, views = training.blocks.sum(_likes_and_views, training.like_from)
        return cls(likes.astype(np.float32), views if views.any() else None, _voted(training.graph.facts))

    def extended(self, to: Extension) -> Popular:
        viewers = None if self.viewers is None else to.by_movie(self.viewers)
        return Popular(to.by_movie(self.likes), viewers, _voted(to.graph.facts))

    @cached_property
    def standing(self) -> Array:
        """The likes; or for a movie that has had little chance of any, what its outside votes promise."""
        if self.facts is None:
            return self.likes
        votes, averages = self.facts.votes, self.facts.average
        pleasing = (averages / np.median(averages[averages > 0])) ** 3 if averages.any() else 1
        promised = VOUCHED * expected_by_votes(votes * np.where(averages > 0, pleasing, 1), self.likes)
        return np.maximum(self.likes, promised, dtype=np.float32)

    def score(self, histories: Ratings, scope: Scope) -> Scores:
        return Scores(np.tile(self.standing, (len(histories), 1)), blank=np.zeros(len(histories), bool))

    def explain(self, scores: Scores, history: UserHistory, movies: Array) -> list[list[Cause]]:
        return [[self.cause(movie)] for movie in movies.tolist()]

    def cause(self, movie: int) -> Cause:
        if self.standing[movie] > self.likes[movie] and (cause := self.by_votes(movie)):
            return cause
        if likes := int(self.likes[movie]):
            viewers = 0 if self.viewers is None else self.viewers[movie]
            verb = "liked" if not viewers else "watched" if viewers == likes else "watched or liked"
            return Cause("popular", f"{verb} by {likes:,} {'person' if likes == 1 else 'people'}")
        lack = "nobody has liked it yet" if self.viewers is None else "it has no audience yet"
        return Cause("popular", f"among the best {LEFT}, though {lack}")

    def by_votes(self, movie: int) -> Cause | None:
        if self.facts is None or not (votes := self.facts.votes[movie]):
            return None
        average = f", which average {self.facts.average[movie]:.1f}" if self.facts.average[movie] else ""
        return Cause("votes", f"has {votes:,} outside {'vote' if votes == 1 else 'votes'}{average}")


def _likes_and_views(block: Ratings, like_from: float) -> tuple[Array, Array]:
    likes, views = (block.counts(marks) for marks in (is_like(block.stars, like_from), is_view(block.stars)))
    return likes, views.astype(np.int64)


def _voted(facts: FactTable) -> FactTable | None:
    return facts if facts.votes.any() else None
