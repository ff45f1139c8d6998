"""The protocols of docs/evaluation.md. Each refits what it tests, in memory."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from loader.dataset import Dataset
from loader.errors import UsageError
from recommender.evaluation import ranking
from recommender.evaluation.genres import genres
from recommender.evaluation.options import Options
from recommender.evaluation.ratings import ratings
from recommender.evaluation.taste import taste
from recommender.models.graph import Graph
from recommender.models.ratings import Ratings
from recommender.models.training import Training
from recommender.rows import Rows

__all__ = ["PROTOCOLS", "Options", "run"]

PROTOCOLS: dict[str, Callable[[Training, Options], Rows[Any]]] = {
    "likes": ranking.likes,
    "new-user": ranking.new_user,
    "taste": taste,
    "new-movie": ranking.new_movie,
    "recbole": ranking.recbole,
    "holdout": ranking.holdout,
    "ratings": ratings,
    "genres": genres,
}
PLOTTED = ("genres", "ratings")


def run(protocol: str, read: Callable[[], Dataset], options: Options) -> Rows[Any]:
    if protocol not in PROTOCOLS:
        raise UsageError(f"There is no protocol {protocol!r}. Choose from {', '.join(PROTOCOLS)}.")
    if options.plot and protocol not in PLOTTED:
        raise UsageError(f"`--plot` is for {' and '.join(PLOTTED)}.")
    dataset = read()
    data = Training(
        Ratings.from_dataset(dataset), Graph.from_dataset(dataset), options.like_from, options.seed
    )
    return PROTOCOLS[protocol](data, options)
