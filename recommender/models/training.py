"""Fits the models on one set of ratings, each at most once, and only when it is asked for."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from loader.errors import UsageError
from recommender.models.blend import Blend
from recommender.models.genres import Audience
from recommender.models.graph import Graph
from recommender.models.popular import Popular
from recommender.models.ratings import LIKE_FROM, Ratings
from recommender.models.rule import Affine, Likeability, Rule
from recommender.models.traits.model import Traits


@dataclass(frozen=True)
class Training:
    ratings: Ratings
    graph: Graph
    like_from: float = LIKE_FROM
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0.5 <= self.like_from <= 5:
            raise UsageError("`--like-from` is a number of stars, from 0.5 to 5.")
        if self.seed < 0:
            raise UsageError("`--seed` cannot be negative.")

    @cached_property
    def popular(self) -> Popular:
        return Popular.fit(self.ratings, self.like_from)

    @cached_property
    def likeability(self) -> Likeability:
        return Likeability.fit(self.ratings, self.graph, self.like_from)

    @cached_property
    def affine(self) -> Affine:
        return self.likeability(self.ratings)

    @cached_property
    def rule(self) -> Rule:
        return Rule.fit(self.likeability, self.affine)

    @cached_property
    def audience(self) -> Audience:
        return Audience.fit(self.ratings, self.graph, self.seed)

    @cached_property
    def traits(self) -> Traits:
        from recommender.models.traits.fit import fit_traits

        return fit_traits(self.ratings, self.graph, self.like_from, self.seed)

    @cached_property
    def blend(self) -> Blend:
        return Blend.fit(self.ratings, self.graph, self.traits, self.popular, self.seed)
