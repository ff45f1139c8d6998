"""Every protocol, by the name that `evaluate` takes."""

from collections.abc import Callable
from typing import Any

from recommender.evaluation import ranking
from recommender.evaluation.genres import genres
from recommender.evaluation.options import Experiment
from recommender.evaluation.ratings import ratings
from recommender.evaluation.report import Report
from recommender.evaluation.taste import taste
from recommender.models.training import Training

PROTOCOLS: dict[str, Callable[[Training, Experiment], Report[Any]]] = {
    "future": ranking.future,
    "next": ranking.next_film,
    "likes": ranking.likes,
    "new-user": ranking.new_user,
    "taste": taste,
    "new-movie": ranking.new_movie,
    "recbole": ranking.recbole,
    "holdout": ranking.holdout,
    "ratings": ratings,
    "genres": genres,
}


def _but(*names: str) -> list[str]:
    return [name for name in PROTOCOLS if name not in names]


# The options that only some protocols have a use for.
USED_BY = {
    "plot": ["genres", "ratings"],
    "traits": ["ratings"],
    "cutoff": _but("ratings", "genres"),
    "train": _but("taste", "genres"),
    "validation": _but("taste", "genres"),
}
