"""The rule paper's test: is one of a user's hidden likes in their top 30?"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from recommender.evaluation import splits
from recommender.evaluation.options import Options
from recommender.models.ranking import batch_size, hide_seen, top
from recommender.models.training import Training
from recommender.rows import Rows


@dataclass(frozen=True)
class Holdout:
    model: str
    hit_rate: float
    hit_rate_se: float
    users: int


def holdout(data: Training, options: Options) -> Rows[Holdout]:
    hits: dict[str, list[bool]] = {
        name: [] for name in [*options.choose(("rule", "popular"), ["rule"]), "popular"]
    }
    for rng in options.generators(3):
        split = splits.holdout(data.ratings, data.like_from, rng)
        training = replace(data, ratings=split.train)
        for name, found in hits.items():
            for first, batch in split.given.batches(batch_size(data.ratings.n_movies)):
                lists = top(hide_seen(getattr(training, name).scores(batch), batch), 30)
                found += [any(np.isin(lists[u], split.hidden.movies[first + u])) for u in range(len(batch))]
    return Rows(
        Holdout,
        [
            Holdout(name, float(np.mean(h)), float(np.std(h) / len(h) ** 0.5), len(h))
            for name, h in hits.items()
        ],
    )
