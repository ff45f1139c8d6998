"""A number on each loaded User and Movie, by which a later load sees that something of it has changed."""

import json
import zlib

import numpy as np
import pandas as pd

from loader.core.dataset import Dataset
from loader.core.packed import Array
from loader.formats.assemble import positions

PROPERTY = "reelgraphDigest"


def of_users(dataset: Dataset, of_movies: list[int]) -> list[int]:
    """Each event's time and stars, times a number from its movie. load/changed_users.cypher has it too."""
    table = dataset.ratings
    terms = 1 + np.fmod(table["timestamp"].to_numpy(np.int64, na_value=0), 9973)
    terms += (table["rating"].to_numpy(na_value=0) * 1024).astype(np.int32)
    terms *= (1 + np.array(of_movies) % 999_983).astype(np.int32)[table["movie_id"].cat.codes]
    return list(np.bincount(table["user_id"].cat.codes, terms, len(dataset.user_ids)).astype(int).tolist())


def of_films(dataset: Dataset) -> list[int]:
    """Of each one's description, links and properties."""
    movies = dataset.movies
    own = [
        json.dumps(dataset.properties.get(movie, {}), sort_keys=True) for movie in movies["movie_id"].tolist()
    ]
    sums = _hashes(movies.assign(aliases=movies["aliases"].map("|".join)))
    sums += np.array([zlib.crc32(text.encode()) for text in own], np.uint64)
    for links in dataset.links.values():
        np.add.at(sums, positions(movies, links["movie_id"]), _hashes(links))
    return list((sums >> np.uint64(1)).tolist())  # Neo4j's integers are signed


def _hashes(table: pd.DataFrame) -> Array:
    return pd.util.hash_pandas_object(table, index=False).to_numpy(np.uint64, copy=True)
