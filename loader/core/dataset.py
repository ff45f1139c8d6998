"""The tables that every format is read into, and that every store holds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from loader.core.properties import Properties
from loader.core.schema import ACTOR, DIRECTOR, GENRE, KINDS, MOVIE_COLUMNS, RATING_COLUMNS, Kind


class OnDisk(NamedTuple):
    """Ratings and views that are too many to hold."""

    folder: object  # it is deleted once nothing refers to it
    batches: list[Path]  # Parquet files of whole users, in the order of their ids
    user_ids: pd.Index


@dataclass(frozen=True)
class Dataset:
    """Ratings and views, and what is known of the movies. Build one with `Dataset.of`.

    Movies and users are sorted by id, as text, and ratings by user, then movie. The categories of
    `ratings.movie_id` are `movies.movie_id`, so a rating's codes are positions in those orders.
    A row without stars is a view, and only views may repeat a user and movie.
    """

    name: str
    movies: pd.DataFrame
    ratings: pd.DataFrame
    links: Mapping[Kind, pd.DataFrame]  # a table for every kind
    notes: tuple[str, ...] = ()  # what reading dropped, mended or doubts, each with its count
    properties: Properties = field(default_factory=dict)
    scale: float | None = None  # the top of the scale that the ratings had before they became stars, or LIKES
    is_own: bool = False  # a user's own tables, and no public data set
    on_disk: OnDisk | None = None  # if so, `ratings` is empty, and `batches` has them

    @classmethod
    def of(
        cls,
        name: str,
        movies: pd.DataFrame,
        ratings: pd.DataFrame | None = None,
        links: Mapping[Kind, pd.DataFrame] = {},
        notes: Sequence[str] = (),
        properties: Properties | None = None,
    ) -> Dataset:
        """Type and sort tables that are already checked: none repeats wrongly, and every movie is listed."""
        movies = _typed(movies, MOVIE_COLUMNS).sort_values("movie_id", ignore_index=True)
        aliases = [list(each) if hasattr(each, "__len__") else [] for each in movies["aliases"].tolist()]
        movies["aliases"] = pd.Series(aliases, dtype=object)
        tables = {kind: _typed(links.get(kind), kind.columns) for kind in KINDS}
        for kind, table in tables.items():
            if len(table):
                tables[kind] = table.sort_values(
                    ["movie_id", *kind.link_properties, kind.id_column], ignore_index=True
                )
            else:
                table.index = pd.RangeIndex(0)
        ratings = _aligned(_typed(ratings, RATING_COLUMNS), pd.Index(movies["movie_id"]))
        return cls(name, movies, ratings, tables, tuple(notes), properties or {})

    @property
    def user_ids(self) -> pd.Index:
        return self.on_disk.user_ids if self.on_disk else self.ratings["user_id"].cat.categories

    def batches(self) -> Iterator[Dataset]:
        """The same films with each run of users, whose ratings are in memory."""
        if not self.on_disk:
            yield self
        for path in self.on_disk.batches if self.on_disk else ():
            ratings = _aligned(
                _typed(pd.read_parquet(path), RATING_COLUMNS), pd.Index(self.movies["movie_id"])
            )
            yield replace(self, ratings=ratings, on_disk=None)

    def entity_counts(self) -> dict[str, int]:
        return {kind.table: self.links[kind][kind.id_column].nunique() for kind in (ACTOR, DIRECTOR, GENRE)}

    def counts(self) -> dict[str, int]:
        views = int(self.ratings["rating"].isna().sum())
        return {
            "users": len(self.user_ids),
            "movies": len(self.movies),
            "ratings": len(self.ratings) - views,
            **self.entity_counts(),
            "views": views,
        }


def _typed(table: pd.DataFrame | None, columns: dict[str, str]) -> pd.DataFrame:
    """The table with exactly these columns; a missing one is all NA."""
    if table is None:
        return _empty(*columns.items()).copy()
    table = table.reindex(columns=list(columns))
    dtypes = zip(columns.items(), table.dtypes, strict=True)
    others = {name: wanted for (name, wanted), dtype in dtypes if dtype != _dtype(wanted)}
    return table.astype(others) if others else table


_dtype = cache(pd.api.types.pandas_dtype)


@cache
def _empty(*columns: tuple[str, str]) -> pd.DataFrame:
    return _typed(pd.DataFrame(), dict(columns))


def _aligned(ratings: pd.DataFrame, movie_ids: pd.Index) -> pd.DataFrame:
    """The ratings with their ids coded and sorted as `Dataset` promises."""
    for column, ids in [("user_id", None), ("movie_id", movie_ids)]:
        found = ratings[column].cat.categories.astype("string")
        ids = found.sort_values() if ids is None else ids
        codes = ids.get_indexer(found).astype(np.int32)[ratings[column].cat.codes.to_numpy()]
        ratings[column] = pd.Categorical.from_codes(codes, ids)
    user, movie = (ratings[column].cat.codes.to_numpy() for column in ("user_id", "movie_id"))
    keys = user.astype(np.int64) * len(movie_ids) + movie
    if (keys[1:] < keys[:-1]).any():
        ratings = ratings.take(np.argsort(keys))
    return ratings.reset_index(drop=True)
