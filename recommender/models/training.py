"""What models are fitted on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast

from loader.core.errors import UsageError
from loader.core.messages import Option
from loader.core.packed import Array
from recommender.models.graph import Graph
from recommender.models.numerics.blocks import Blocks
from recommender.models.ratings import LIKE_FROM, Ratings
from recommender.models.settings import SETTINGS
from recommender.models.totals import Totals

T = TypeVar("T")


class _Elsewhere:
    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # as `inspect` and `copy` ask for
            raise AttributeError(name)
        raise UsageError("A model that reads `training.ratings` cannot be trained on a cluster.")


ELSEWHERE = cast(Ratings, _Elsewhere())


@dataclass(frozen=True)
class Training:
    ratings: Ratings
    graph: Graph
    original: Array  # for each movie, the one that stands for its film; see `Catalogue.original`
    like_from: float = LIKE_FROM
    seed: int = 0
    changed: Mapping[str, float] = field(default_factory=dict)  # the SETTINGS that were given a value
    on_workers: Blocks[Ratings] | None = None  # where they are, if `ratings` is ELSEWHERE
    _fitted: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if not 0.5 <= self.like_from <= 5:
            raise UsageError(Option("like_from"), " is a number of stars, from 0.5 to 5.")
        if self.seed < 0:
            raise UsageError(Option("seed"), " cannot be negative.")

    def setting(self, name: str) -> float:
        return self.changed.get(name, SETTINGS[name].default)

    @cached_property
    def blocks(self) -> Blocks[Ratings]:
        return self.on_workers or self.ratings.blocks()

    @cached_property
    def totals(self) -> Totals:
        return Totals.of(self.blocks)

    def once(self, fit: Callable[[Training], T]) -> T:
        """The result of `fit(self)`, kept so that models can build on each other at no further cost."""
        if fit not in self._fitted:
            self._fitted[fit] = fit(self)
        fitted: T = self._fitted[fit]
        return fitted

    def reuse(self, fit: Callable[[Training], T], fitted: T) -> None:
        """Have `once(fit)` give what was fitted earlier."""
        self._fitted[fit] = fitted
