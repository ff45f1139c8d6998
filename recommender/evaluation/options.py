"""What a caller may choose about an evaluation."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from loader.errors import UsageError
from recommender.models.ranking import Model
from recommender.models.ratings import LIKE_FROM
from recommender.models.training import Training


@dataclass(frozen=True)
class Options:
    models: Sequence[str] = ()
    seed: int = 0
    repeats: int | None = None  # how many random splits; each protocol has its own default
    like_from: float = LIKE_FROM
    plot: str | Path | None = None  # a file to draw the protocol's figures in
    train_share: float = 0.8  # for `genres`
    traits: Sequence[int] = ()  # for `ratings`: how many, each in turn
    peers: Mapping[str, Callable[[Training], Model]] = field(default_factory=dict)  # your own, to rank beside

    def __post_init__(self) -> None:
        if self.repeats is not None and self.repeats < 1:
            raise UsageError("`--repeats` is 1 or more.")
        if self.plot and Path(self.plot).suffix.lower() not in (".png", ".svg", ".pdf"):
            raise UsageError("`--plot` names a .png, .svg or .pdf file.")
        if self.plot and not Path(self.plot).parent.is_dir():
            raise UsageError(f"There is no folder {Path(self.plot).parent} for the plot.")

    def choose(self, offered: Sequence[str], default: Sequence[str]) -> list[str]:
        """The models asked for, each once."""
        for model in self.models:
            if model not in offered:
                raise UsageError(f"This protocol has no model {model!r}. Choose from {', '.join(offered)}.")
        return list(dict.fromkeys(self.models or default))

    def generators(self, default: int) -> list[np.random.Generator]:
        """One for each split."""
        return [np.random.default_rng([self.seed, split]) for split in range(self.repeats or default)]
