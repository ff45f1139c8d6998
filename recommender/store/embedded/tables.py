"""One load's folder: the bulk tables, written once and never changed."""

from __future__ import annotations

import zlib
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, get_type_hints

import numpy as np

from loader.core.events import Event, Events
from loader.core.packed import Array, Ragged, Strings, starts_of
from loader.core.schema import KINDS
from recommender.models.ratings import Ratings
from recommender.store import arrays
from recommender.store.protocol import Moment

if TYPE_CHECKING:
    import pandas as pd

    from loader.core.dataset import Dataset

NO_TIME = np.iinfo(np.int64).min
COLUMNS = ["user_id", "movie_id", "rating", "timestamp"]  # of the ratings in Parquet
BY_USER = ("users.arrays", "moments.arrays")  # the same rows, in files that are mapped


class Times(NamedTuple):
    """Parallel to the loaded ratings."""

    timestamps: Array
    sequences: Array

    def of(self, span: slice) -> tuple[list[int | None], list[int]]:
        timestamps = [None if at == NO_TIME else at for at in self.timestamps[span].tolist()]
        return timestamps, self.sequences[span].tolist()


@dataclass(frozen=True, eq=False)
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
    def _movie_ids(self) -> Array:
        return np.array(list(self.movie_ids), object)

    def rows(self, user: str) -> list[tuple[str, float]] | None:
        """A movie and its stars for each of a user's rows, with 0 for a view."""
        row = self.user_ids.find(user)
        if row is None:
            return None
        span = self.ratings.movies.span(row)
        movies = self._movie_ids.take(self.ratings.movies.values[span]).tolist()
        return list(zip(movies, self.ratings.stars[span].tolist(), strict=True))

    def moments(self, user: str, times: Times) -> list[Moment]:
        if (row := self.user_ids.find(user)) is None:
            return []
        movies = self._movie_ids.take(self.ratings.movies[row]).tolist()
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
        times = _times_in(_read_columns(folder, ["timestamp"]).assign(sequence=0))
        arrays.save(arrays.dump(times._asdict()), folder / "moments.arrays")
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
    ratings = _read_columns(folder, COLUMNS[:3])
    return ratings.assign(**_time_columns(read_times(folder), slice(None))) if timed else ratings


def read_users(folder: Path, first: str, last: str) -> pd.DataFrame:
    """As `read_ratings`, for the users from the id `first` to `last`."""
    import pandas as pd

    index = read_index(folder)
    start, end = bisect_left(index.user_ids, first), bisect_right(index.user_ids, last)
    rows, span = index.ratings.run(start, end), slice(*index.ratings.movies.starts[[start, end]])
    users = pd.Index([index.user_ids[at] for at in range(start, end)], dtype="string")
    table = {
        "user_id": pd.Categorical.from_codes(rows.users, users),
        "movie_id": pd.Categorical.from_codes(
            rows.movies.values, pd.Index(list(index.movie_ids), dtype="string")
        ),
        "rating": np.where(rows.stars > 0, rows.stars, np.float32("nan")),
    }
    return pd.DataFrame(table | _time_columns(read_times(folder), span))


def read_without(folder: Path, user: str) -> Dataset:
    from loader.core.dataset import Dataset

    films, ratings = read_films(folder, ""), read_ratings(folder, timed=True)
    ratings = ratings[ratings["user_id"] != user]
    ratings["user_id"] = ratings["user_id"].cat.remove_unused_categories()
    return Dataset.of("", films.movies, ratings, films.links)


def write(dataset: Dataset, folder: Path) -> None:
    folder.mkdir()
    links = {kind.table: table for kind, table in dataset.links.items()}
    for name, table in {"movies": dataset.movies, **links}.items():
        table.to_parquet(folder / f"{name}.parquet", index=False)
    _write_ratings(dataset, folder)
    for path in folder.glob("*.parquet"):
        arrays.sync(path)
    (folder / "checksums").write_bytes(b" ".join(_checksums(folder.glob("*.parquet"))))
    arrays.sync(folder / "checksums")
    arrays.sync(folder)
    arrays.sync(folder.parent)


def _write_ratings(dataset: Dataset, folder: Path) -> None:
    """A batch of users at a time."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    ids = pa.dictionary(pa.int32(), pa.large_string())
    schema = pa.schema(zip(COLUMNS, (ids, ids, pa.float32(), pa.int64()), strict=True))
    schema = schema.with_metadata(pa.Schema.from_pandas(dataset.ratings[COLUMNS], False).metadata)
    columns: Any = [arrays.Growing(kind, folder) for kind in (np.int32, np.float32, np.int64, np.int32)]
    lengths, views = [], 0
    with pq.ParquetWriter(folder / "ratings.parquet", schema) as writer:
        for batch in dataset.batches():
            writer.write_table(
                pa.Table.from_pandas(batch.ratings[COLUMNS], preserve_index=False).cast(schema)
            )
            rows = Ratings.rows_of(batch)
            for column, values in zip(
                columns, (rows.movies.values, rows.stars, *_times_in(batch.ratings)), strict=True
            ):
                column.append(values)
            lengths.append(rows.movies.lengths)
            views += int(np.count_nonzero(rows.stars == 0))
    counts = dataset.entity_counts()
    index = UserIndex(
        Strings.of(dataset.user_ids.tolist()),
        Strings.of(dataset.movies["movie_id"].tolist()),
        Ratings(Ragged(columns[0], starts_of(np.concatenate(lengths))), columns[1], len(dataset.movies)),
        counts["actors"],
        counts["directors"],
        counts["genres"],
        views,
    )
    for name, tree in zip(BY_USER, (index, Times(*columns[2:])._asdict()), strict=True):
        arrays.save(arrays.dump(tree), folder / name)


def _read_columns(folder: Path, columns: list[str]) -> pd.DataFrame:
    import pandas as pd

    if _checksums(folder.glob("*.parquet")) != sorted((folder / "checksums").read_bytes().split()):
        raise arrays.DamagedFileError(folder)
    return pd.read_parquet(folder / "ratings.parquet", columns=columns)


def _times_in(ratings: pd.DataFrame) -> Times:
    return Times(
        ratings["timestamp"].to_numpy(np.int64, na_value=NO_TIME),
        ratings["sequence"].to_numpy(np.int32, na_value=0),
    )


def _time_columns(times: Times, span: slice) -> dict[str, Any]:
    import pandas as pd

    both = zip(("timestamp", "sequence"), (values[span] for values in times), strict=True)
    return {name: pd.arrays.IntegerArray(np.asarray(own, np.int64), own == NO_TIME) for name, own in both}


def _check(folder: Path, paths: Iterable[Path]) -> None:
    if not set(_checksums(paths)) <= set((folder / "checksums").read_bytes().split()):
        raise arrays.DamagedFileError(folder)


def _checksums(paths: Iterable[Path]) -> list[bytes]:
    """Of whole files, as Parquet's own leave out the headers and the footer."""
    return sorted(b"%08x" % _crc32(path) for path in paths)


def _crc32(path: Path) -> int:
    with path.open("rb") as file:
        return reduce(lambda checksum, piece: zlib.crc32(piece, checksum), arrays.pieces_of(file), 0)
