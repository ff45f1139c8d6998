"""How much each part of `blend` counts."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace

from recommender.models.training import Training

OF_TIME = ("breadth", "rise", "vogue", "diary")  # the parts of a `Mix` that are off without times


@dataclass(frozen=True)
class Mix:
    """These are the settings `blend.walk` and so on."""

    walk: float  # for a long history
    short: float  # at a history of this length, the embedding counts half, and the walk a quarter
    makers: float
    content: float
    focus: float
    genres: float
    themes: float
    liking: float
    breadth: float  # the share of the walk's weight that goes to the embedding
    rise: float
    vogue: float
    diary: float

    @classmethod
    def of(cls, training: Training) -> Mix:
        mix = cls(*(training.setting(f"blend.{each.name}") for each in fields(cls)))
        if not training.totals.has_times:
            mix = replace(mix, **dict.fromkeys(OF_TIME, 0))
        # A view says less than a rating, so a history counts as short for longer.
        return mix if training.totals.has_stars else replace(mix, short=2 * mix.short)
