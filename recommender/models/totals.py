"""What the models need to know of all the ratings together, from one pass over them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from loader.core.packed import Array
from recommender.models.numerics.blocks import Blocks
from recommender.models.ratings import FEWEST_STARS, Ratings, are_enough


class Totals(NamedTuple):
    users: int
    counts: Array  # each movie's ratings and views
    rated: int  # how many of all those have stars,
    dated: int  # and how many a time
    lengths: Array  # `Ratings.length_sums`

    @classmethod
    def of(cls, blocks: Blocks[Ratings]) -> Totals:
        return cls(*blocks.sum(_of_block))

    @property
    def has_stars(self) -> bool:
        return are_enough(self.rated, self.counts.sum())

    @property
    def has_times(self) -> bool:
        return self.dated > 0 and are_enough(self.dated, self.counts.sum())


def _of_block(block: Ratings) -> Totals:
    rated, dated = (int(np.count_nonzero(marks)) for marks in (block.stars >= FEWEST_STARS, block.dated()))
    return Totals(len(block), block.counts(), rated, dated, block.length_sums())
