"""The tables that every format is read into, and that every store holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

MOVIES = {
    "movie_id": "string",
    "title": "string",  # as people write it: "The Matrix"
    "year": "Int32",
    "imdb_id": "string",  # seven digits or more, without "tt"
    "tmdb_id": "string",
    "aliases": "object",  # a list of other titles
}
GENRES = {"movie_id": "string", "genre": "string"}
DIRECTORS = {"movie_id": "string", "person_id": "string", "name": "string"}
ACTORS = DIRECTORS | {"billing": "Int32"}
RATINGS = {
    "user_id": "category",
    "movie_id": "category",
    "rating": "float32",  # stars, 0.5 to 5
    "timestamp": "Int64",  # seconds since 1970
}


@dataclass(frozen=True)
class Dataset:
    """Ratings, and what is known of the movies. Build one with `Dataset.of`.

    Movies and users are sorted by id, as text, and ratings by user, then movie. The categories of
    `ratings.movie_id` are `movies.movie_id`, so a rating's codes are positions in those orders.
    """

    name: str
    movies: pd.DataFrame
    ratings: pd.DataFrame
    genres: pd.DataFrame
    actors: pd.DataFrame
    directors: pd.DataFrame
    notes: tuple[str, ...] = ()  # what reading dropped, mended or doubts, each with its count

    @classmethod
    def of(
        cls,
        name: str,
        movies: pd.DataFrame,
        ratings: pd.DataFrame | None = None,
        genres: pd.DataFrame | None = None,
        actors: pd.DataFrame | None = None,
        directors: pd.DataFrame | None = None,
        notes: Sequence[str] = (),
    ) -> Dataset:
        """Type and sort tables that are already checked: no row repeats, and every movie id is listed."""
        movies = _typed(movies, MOVIES).sort_values("movie_id", ignore_index=True)
        movies["aliases"] = [list(titles) if np.iterable(titles) else [] for titles in movies["aliases"]]
        return cls(
            name,
            movies,
            _aligned(_typed(ratings, RATINGS), pd.Index(movies["movie_id"])),
            _typed(genres, GENRES).sort_values(["movie_id", "genre"], ignore_index=True),
            _typed(actors, ACTORS).sort_values(["movie_id", "billing", "person_id"], ignore_index=True),
            _typed(directors, DIRECTORS).sort_values(["movie_id", "person_id"], ignore_index=True),
            tuple(notes),
        )

    @property
    def user_ids(self) -> pd.Index:
        return self.ratings["user_id"].cat.categories

    def counts(self) -> dict[str, int]:
        return {
            "users": len(self.user_ids),
            "movies": len(self.movies),
            "ratings": len(self.ratings),
            "actors": self.actors["person_id"].nunique(),
            "directors": self.directors["person_id"].nunique(),
            "genres": self.genres["genre"].nunique(),
        }


def _typed(table: pd.DataFrame | None, columns: dict[str, str]) -> pd.DataFrame:
    """The table with exactly these columns; a missing one is all NA."""
    return (pd.DataFrame() if table is None else table).reindex(columns=list(columns)).astype(columns)


def _aligned(ratings: pd.DataFrame, movie_ids: pd.Index) -> pd.DataFrame:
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
