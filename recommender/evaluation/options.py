"""What a caller may choose about an evaluation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from loader.core.errors import UsageError
from loader.core.messages import Option
from recommender.evaluation.peers import Fit
from recommender.models.ratings import LIKE_FROM, Ratings

LONGEST_CUTOFF = 1000


class Folds(NamedTuple):
    """A caller's own split. Both have the same users and movies."""

    train: Ratings
    test: Ratings


@dataclass(frozen=True)
class Experiment:
    models: Sequence[str] = ()
    seed: int = 0
    repeats: int | None = None  # how many splits; each protocol has its own default
    like_from: float = LIKE_FROM
    plot: str | Path | None = None  # a file to draw the protocol's figures in
    train_share: float = 0.8  # for `genres`
    traits: Sequence[int] = ()  # for `ratings`: how many, each in turn
    peers: Mapping[str, Fit] = field(default_factory=dict)
    cutoff: int | None = None  # the length of the lists; each protocol has its own default
    validation: bool = False  # whether to measure on the rows that are never tested
    folds: Folds | None = None
    changed: Mapping[str, float] = field(default_factory=dict)  # the settings that were given for this run

    def __post_init__(self) -> None:
        if self.repeats is not None and self.repeats < 1:
            raise UsageError(Option("repeats"), " is 1 or more.")
        if self.cutoff is not None and not 1 <= self.cutoff <= LONGEST_CUTOFF:
            raise UsageError(Option("cutoff"), f" is from 1 to {LONGEST_CUTOFF:,}.")
        if self.plot and Path(self.plot).suffix.lower() not in (".png", ".svg", ".pdf"):
            raise UsageError(Option("plot"), " names a .png, .svg or .pdf file.")
        if self.plot and not Path(self.plot).parent.is_dir():
            raise UsageError(f"There is no folder {Path(self.plot).parent} for the plot.")

    def choose(self, offered: Sequence[str], default: Sequence[str], always: Sequence[str] = ()) -> list[str]:
        """The models asked for, then the peers, then those that are `always` shown; each once."""
        for model in self.models:
            if model not in (*offered, *self.peers):
                raise UsageError(
                    f"This protocol has no model {model!r}.", cure=f"Choose from {', '.join(offered)}."
                )
        self.refuse_peers_called(offered)
        return list(dict.fromkeys([*(self.models or default), *self.peers, *always]))

    def refuse_peers_called(self, names: Iterable[str]) -> None:
        if taken := sorted(self.peers.keys() & names):
            raise UsageError(f"{taken[0]!r} is built in. Give the peer another name.")

    def generators(self, default: int) -> list[np.random.Generator]:
        """One for each split."""
        return [np.random.default_rng([self.seed, split]) for split in range(self.repeats or default)]
