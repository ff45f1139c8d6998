"""Reading what models learn from: all of it here, or each worker its own users."""

from __future__ import annotations

import sqlite3
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from loader.core.errors import NotReadyError, ReelgraphError, UnavailableError, UsageError
from loader.core.packed import Strings, runs
from recommender.catalogue import Catalogue
from recommender.models import ratings as model_ratings
from recommender.models.numerics.blocks import Blocks
from recommender.models.ratings import Ratings
from recommender.models.times import DIARY
from recommender.models.training import ELSEWHERE, Training
from recommender.services.home import Home
from recommender.store.protocol import Cut, ReadUsers, TrainSettings

if TYPE_CHECKING:
    from loader.core.dataset import Dataset

Read = tuple[Catalogue, Training, Strings]  # and the users' ids


def read_here(home: Home, settings: TrainSettings) -> Read:
    """The data set's memory is free afterwards."""
    dataset = home.store.read(timed=True)
    ratings = _for_training(dataset, home.store.people())
    return _read(dataset, dataset.user_ids.tolist(), settings, ratings, None)


@contextmanager
def read_on_cluster(home: Home, settings: TrainSettings, address: str) -> Iterator[Read]:
    """This process holds the films and the users' ids, and no rating."""
    try:
        from recommender.cluster import connected
    except ModuleNotFoundError as error:
        raise UsageError("A cluster needs Dask.", cure="Install reelgraph[cluster].") from error

    with connected(address) as cluster, home.store.cut() as cut:
        films = home.store.films()  # after the cut, so that it has every film which that names
        movie_ids = films.movies["movie_id"].tolist()
        read = Blocks(_shares(cut, len(cluster.workers)), cluster).map(
            _read_block, cut.read, movie_ids, cut.people
        )
        # A lost block is read again. Others' results rest on the first reading, so it has to be the same.
        blocks = read.map(_unchanged, read.copied(_checksum))
        del read
        yield _read(films, list(cut.sizes), settings, ELSEWHERE, blocks)


def _read(
    films: Dataset,
    users: list[str],
    settings: TrainSettings,
    ratings: Ratings,
    blocks: Blocks[Ratings] | None,
) -> Read:
    counts = blocks.sum(Ratings.counts) if blocks else ratings.counts()
    if not counts.any():
        raise NotReadyError("The data has no ratings or views left to learn from.")
    catalogue = Catalogue.from_dataset(films, counts)
    given = settings.like_from, settings.seed, settings.changed
    return (
        catalogue,
        Training(ratings, catalogue.graph, catalogue.original, *given, blocks),
        Strings.of(users),
    )


def _shares(cut: Cut, workers: int) -> list[list[list[str]]]:
    """For each worker, the ids of each of its blocks. Workers get about equally many ratings."""
    ids, sizes = list(cut.sizes), np.fromiter(cut.sizes.values(), np.int64, len(cut.sizes)) + 1
    ends = np.cumsum(sizes).searchsorted(np.linspace(0, sizes.sum(), workers + 1), side="right").tolist()
    return [
        [ids[start + first : start + last] for first, last in runs(sizes[start:end], model_ratings.BLOCK)]
        or [[]]
        for start, end in pairwise(ends)
    ]


def _read_block(ids: list[str], read: ReadUsers, movie_ids: list[str], people: Collection[str]) -> Ratings:
    import pandas as pd

    from loader.core.dataset import Dataset

    if not ids:
        return Ratings.of([], len(movie_ids))
    try:
        table = read(ids, movie_ids)
    except (UnavailableError, OSError, sqlite3.Error) as error:
        raise UnavailableError(
            "A worker cannot read the store. ", getattr(error, "message", str(error))
        ) from None
    table["user_id"] = table["user_id"].cat.set_categories(pd.Index(ids, dtype="string"))
    return _for_training(Dataset.of("", pd.DataFrame({"movie_id": movie_ids}), table), people)


def _checksum(block: Ratings) -> int:
    """Not of the times, as a change to those alone leaves every array in step."""
    parts: Any = block.movies.starts, block.movies.values, block.stars, block.dated()
    return reduce(lambda checksum, part: zlib.crc32(np.ascontiguousarray(part).data, checksum), parts, 0)


def _unchanged(block: Ratings, checksum: int) -> Ratings:
    if _checksum(block) != checksum:
        raise ReelgraphError("A worker was lost, and its users have changed since it read them. Train again.")
    return block


def _for_training(dataset: Dataset, people: Collection[str]) -> Ratings:
    """An import's dates say when its films were typed in, which is no sign of what rises or comes next."""
    ratings, theirs = Ratings.from_dataset(dataset), np.flatnonzero(dataset.user_ids.isin(people))
    if ratings.times is None or not len(theirs):
        return ratings
    times, (rows, _) = ratings.times.copy(), ratings.movies.spans(theirs)
    times[rows[ratings.take(theirs).same_day() > DIARY]] = np.nan
    return replace(ratings, times=times)
