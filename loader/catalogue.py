"""Movies, genres and credits, from any format's tables to a checked `Dataset`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from loader import titles, values
from loader.dataset import Dataset
from loader.notes import Notes
from loader.packed import Array

Texts: TypeAlias = "pd.Series[str] | pd.Index[str] | pd.Categorical[str]"

NOT_GENRES = ("(no genres listed)", *values.MISSING)


@dataclass(frozen=True)
class Source:
    """A data set, and what joining it to another needs to know."""

    dataset: Dataset
    movielens_ids: bool = False  # known to number its movies as MovieLens has since ML-1M
    doubtful: bool = False  # a movie's title, year, IMDb id and credits may all be another film's


def described(ids: Texts, raw_titles: Texts) -> pd.DataFrame:
    """Movies, from titles such as "Matrix, The (1999)"."""
    parsed = [titles.parse(raw) for raw in raw_titles.tolist()]
    movies = pd.DataFrame(parsed, columns=["title", "year", "aliases"])
    return movies.assign(movie_id=ids.tolist()).astype(
        {"movie_id": "string", "title": "string", "year": "Int32"}
    )


def listed(ids: pd.Series[str], lists: pd.Series[str], separator: str, column: str) -> pd.DataFrame:
    """A row for each item of each movie's list. `separator` is a regular expression."""
    split = pc.split_pattern_regex(pa.table({column: lists}).column(0).combine_chunks(), separator)
    owners = pc.list_parent_indices(split).to_numpy()
    cells = pd.arrays.ArrowStringArray(pc.utf8_trim_whitespace(split.flatten()))
    items = pd.DataFrame({"movie_id": ids.array.take(owners), column: cells})
    return items[~values.is_missing(items[column])].reset_index(drop=True)


def assemble(
    name: str,
    notes: Notes,
    movies: pd.DataFrame,
    ratings: pd.DataFrame | None = None,
    genres: pd.DataFrame | None = None,
    actors: pd.DataFrame | None = None,
    directors: pd.DataFrame | None = None,
) -> Dataset:
    """Make the tables agree with each other, counting whatever that takes."""
    movies = _once(movies, ["movie_id"], "movies", notes)
    if ratings is not None:
        rated = ratings["movie_id"].cat.categories
        unlisted = rated[positions(movies, rated) < 0]
        if len(unlisted):
            notes.count(len(unlisted), "Rated movies that are not listed, and have their id for a title")
            movies = pd.concat([movies, described(unlisted, unlisted)], ignore_index=True)
    if genres is not None:
        genres = genres[~genres["genre"].str.lower().isin(NOT_GENRES)]
        genres = genres.assign(genre=genres.groupby(genres["genre"].str.lower())["genre"].transform("first"))
        genres = _once(_of_listed(genres, movies, "Genres", notes), ["movie_id", "genre"], "genres", notes)
    actors = _credits(actors, movies, "actor", notes)
    directors = _credits(directors, movies, "director", notes)
    return Dataset.of(name, movies, ratings, genres, actors, directors, notes.lines)


def positions(movies: pd.DataFrame, ids: Texts) -> Array:
    """The row of `movies` that has each id, or -1."""
    found = pc.index_in(pa.array(ids, pa.large_string()), pa.array(movies["movie_id"], pa.large_string()))
    return np.array(found.fill_null(-1))


def _credits(
    links: pd.DataFrame | None, movies: pd.DataFrame, kind: str, notes: Notes
) -> pd.DataFrame | None:
    if links is None:
        return None
    links = _of_listed(links, movies, f"{kind.title()} credits", notes)
    links = _once(links, ["movie_id", "person_id"], f"{kind} credits", notes)
    names = links.groupby("person_id", sort=False)["name"].transform("first")
    notes.count((names != links["name"]).sum(), f"Credits given the first name that their {kind}'s id has")
    return links.assign(name=names)


def _of_listed(links: pd.DataFrame, movies: pd.DataFrame, what: str, notes: Notes) -> pd.DataFrame:
    known = positions(movies, links["movie_id"]) >= 0
    notes.count((~known).sum(), f"{what} dropped because their movie is not listed")
    return links[known]


def _once(table: pd.DataFrame, key: list[str], what: str, notes: Notes) -> pd.DataFrame:
    repeated = table.duplicated(key)
    notes.count(repeated.sum(), f"Duplicate {what} dropped, keeping the first")
    return table[~repeated]
