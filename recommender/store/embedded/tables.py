"""One load's folder: the bulk tables, written once and never changed."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, get_type_hints

import numpy as np

from loader.core.events import Event, Events
from loader.core.packed import Array, Strings
from loader.core.schema import KINDS
from recommender.models.ratings import Ratings
from recommender.store import arrays
from recommender.store.protocol import Moment

if TYPE_CHECKING:
    import pandas as pd

    from loader.core.dataset import Dataset

NO_TIME = np.iinfo(np.int64).min
COLUMNS = ["user_id", "movie_id", "rating", "timestamp"]  # of the ratings in Parquet


class Times(NamedTuple):
    """Parallel to the loaded ratings."""

    timestamps: Array
    sequences: Array

    def of(self, span: slice) -> tuple[list[int | None], list[int]]:
        timestamps = [None if at == NO_TIME else at for at in self.timestamps[span].tolist()]
        return timestamps, self.sequences[span].tolist()


@dataclass(frozen=True)
class UserIndex:
    """The loaded ratings and views by user, mapped, so that finding one history needs no Parquet reader."""

    user_ids: Strings
    movie_ids: Strings
    ratings: Ratings  # as `Ratings.rows_of` gives them
    n_actors: int
    n_directors: int
    n_genres: int
    n_views: int = 0

    @cached_property
    def _movie_ids(self) -> list[str]:
        return list(self.movie_ids)

    def rows(self, user: str) -> list[tuple[str, float]] | None:
        """A movie and its stars for each of a user's rows, with 0 for a view."""
        row = self.user_ids.find(user)
        if row is None:
            return None
        span = self.ratings.movies.span(row)
        movies = map(self._movie_ids.__getitem__, self.ratings.movies.values[span].tolist())
        return list(zip(movies, self.ratings.stars[span].tolist(), strict=True))

    def moments(self, user: str, times: Times) -> list[Moment]:
        if (row := self.user_ids.find(user)) is None:
            return []
        movies = map(self._movie_ids.__getitem__, self.ratings.movies[row].tolist())
        return list(zip(movies, *times.of(self.ratings.movies.span(row)), strict=True))

    def events(self, pairs: Collection[tuple[str, str]], times: Times) -> Events:
        """Those of these users and movies."""
        wanted, events = defaultdict(list), Events()
        for user, movie in pairs:
            wanted[user].append(movie)
        positions = {movie: self.movie_ids.find(movie) for movie in {movie for _, movie in pairs}}
        for user, movies in wanted.items():
            if (row := self.user_ids.find(user)) is None:
                continue
            own, start = self.ratings.movies[row], self.ratings.movies.starts[row]
            for movie in movies:
                if (position := positions[movie]) is not None:
                    span = slice(*own.searchsorted([position, position + 1]) + start)
                    found = zip(self.ratings.stars[span].tolist(), *times.of(span), strict=True)
                    if listed := [Event(stars or None, *when) for stars, *when in found]:
                        events[user, movie] = listed
        return events

    def counts(self) -> dict[str, int]:
        return {
            "users": len(self.user_ids),
            "movies": len(self.movie_ids),
            "ratings": len(self.ratings.stars) - self.n_views,
            "actors": self.n_actors,
            "directors": self.n_directors,
            "genres": self.n_genres,
            "views": self.n_views,
        }


def read_index(folder: Path) -> UserIndex:
    return UserIndex(**arrays.load(get_type_hints(UserIndex), folder / "users.arrays", {"n_views": 0}))


def read_times(folder: Path) -> Times:
    if not (folder / "moments.arrays").exists():  # format 1 has none, and did not keep the order of the file
        _write_times(_read_columns(folder, ["timestamp"]).assign(sequence=0), folder)
    return Times(**arrays.load(get_type_hints(Times), folder / "moments.arrays"))


def read_films(folder: Path, name: str) -> Dataset:
    import pandas as pd

    from loader.core.dataset import Dataset

    paths = {kind: folder / f"{kind.table}.parquet" for kind in KINDS}
    paths = {kind: path for kind, path in paths.items() if path.exists()}
    _check(folder, [folder / "movies.parquet", *paths.values()])
    links = {kind: pd.read_parquet(path) for kind, path in paths.items()}
    return Dataset.of(name, pd.read_parquet(folder / "movies.parquet"), None, links)


def read_ratings(folder: Path, *, timed: bool) -> pd.DataFrame:
    import pandas as pd

    ratings = _read_columns(folder, COLUMNS[:3])
    if timed:
        for name, values in zip(("timestamp", "sequence"), read_times(folder), strict=True):
            ratings[name] = pd.arrays.IntegerArray(np.asarray(values, np.int64), values == NO_TIME)
    return ratings


def read_without(folder: Path, user: str) -> Dataset:
    from loader.core.dataset import Dataset

    films, ratings = read_films(folder, ""), read_ratings(folder, timed=True)
    ratings = ratings[ratings["user_id"] != user]
    ratings["user_id"] = ratings["user_id"].cat.remove_unused_categories()
    return Dataset.of("", films.movies, ratings, films.links)


def write(dataset: Dataset, folder: Path) -> None:
    folder.mkdir()
    links = {kind.table: table for kind, table in dataset.links.items()}
    for name, table in {"movies": dataset.movies, "ratings": dataset.ratings[COLUMNS], **links}.items():
        table.to_parquet(folder / f"{name}.parquet", index=False)
        arrays.sync(folder / f"{name}.parquet")
    (folder / "checksums").write_bytes(b" ".join(_checksums(folder.glob("*.parquet"))))
    arrays.sync(folder / "checksums")
    counts = dataset.counts()
    index = UserIndex(
        Strings.of(dataset.user_ids.tolist()),
        Strings.of(dataset.movies["movie_id"].tolist()),
        Ratings.rows_of(dataset),
        *(counts[kind] for kind in ("actors", "directors", "genres", "views")),
    )
    arrays.save(arrays.dump(index), folder / "users.arrays")
    _write_times(dataset.ratings, folder)
    arrays.sync(folder.parent)


def _read_columns(folder: Path, columns: list[str]) -> pd.DataFrame:
    import pandas as pd

    if _checksums(folder.glob("*.parquet")) != sorted((folder / "checksums").read_bytes().split()):
        raise arrays.DamagedFileError(folder)
    return pd.read_parquet(folder / "ratings.parquet", columns=columns)


def _write_times(ratings: pd.DataFrame, folder: Path) -> None:
    times = Times(
        ratings["timestamp"].to_numpy(np.int64, na_value=NO_TIME),
        ratings["sequence"].to_numpy(np.int32, na_value=0),
    )
    arrays.save(arrays.dump(times._asdict()), folder / "moments.arrays")


def _check(folder: Path, paths: Iterable[Path]) -> None:
    if not set(_checksums(paths)) <= set((folder / "checksums").read_bytes().split()):
        raise arrays.DamagedFileError(folder)


def _checksums(paths: Iterable[Path]) -> list[bytes]:
    """Of whole files, as Parquet's own leave out the headers and the footer."""
    return sorted(b"%08x" % zlib.crc32(path.read_bytes()) for path in paths)
