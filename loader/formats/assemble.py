"""Movies, genres and credits, from any format's tables to a checked `Dataset`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from loader.core.dataset import Dataset
from loader.core.notes import note_count
from loader.core.packed import Array
from loader.core.schema import Kind
from loader.tables import values
from loader.titles import parsing

Texts: TypeAlias = "pd.Series[str] | pd.Index[str] | pd.Categorical[str]"

NO_NAME = ("(no genres listed)", *values.MISSING)


@dataclass(frozen=True)
class Source:
    """A data set, and what joining it to another needs to know."""

    dataset: Dataset
    movielens_ids: bool = False  # known to number its movies as MovieLens has since ML-1M
    doubtful: bool = False  # a movie's title, year, IMDb id and credits may all be another film's

    @property
    def is_own(self) -> bool:
        return self.dataset.is_own and not self.movielens_ids


def described(ids: Texts, raw_titles: Texts) -> pd.DataFrame:
    """Movies, from titles such as "Matrix, The (1999)"."""
    parsed = [parsing.parse(raw) for raw in raw_titles.tolist()]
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
    notes: list[str],
    movies: pd.DataFrame,
    ratings: pd.DataFrame | None = None,
    links: Mapping[Kind, pd.DataFrame] = {},
) -> Dataset:
    """Make the tables agree with each other, counting whatever that takes."""
    movies = _once(movies, ["movie_id"], "movies", notes)
    if ratings is not None:
        rated = ratings["movie_id"].cat.categories
        unlisted = rated[positions(movies, rated) < 0]
        if len(unlisted):
            note_count(
                notes, len(unlisted), "Rated movies that are not listed, and have their id for a title"
            )
            movies = pd.concat([movies, described(unlisted, unlisted)], ignore_index=True)
    checked = {kind: _checked(kind, table, movies, notes) for kind, table in links.items()}
    return Dataset.of(name, movies, ratings, checked, notes)


def positions(movies: pd.DataFrame, ids: Texts) -> Array:
    """The row of `movies` that has each id, or -1."""
    found = pc.index_in(pa.array(ids, pa.large_string()), pa.array(movies["movie_id"], pa.large_string()))
    return np.array(found.fill_null(-1))


def _checked(kind: Kind, links: pd.DataFrame, movies: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Each link once, of a listed movie, with one spelling for each entity."""
    what, names = f"{kind.name} credits" if kind.is_maker else kind.table, kind.name_column
    if not kind.is_maker:
        links = links[~links[names].str.lower().isin(NO_NAME)]
        links = links.assign(**{names: links.groupby(links[names].str.lower())[names].transform("first")})
    known = positions(movies, links["movie_id"]) >= 0
    note_count(notes, (~known).sum(), f"{what.capitalize()} dropped because their movie is not listed")
    links = _once(links[known], ["movie_id", kind.id_column], what, notes)
    first = links.groupby(kind.id_column, sort=False)[names].transform("first")
    note_count(
        notes, (first != links[names]).sum(), f"Credits given the first name that their {kind.name}'s id has"
    )
    return links.assign(**{names: first})


def _once(table: pd.DataFrame, key: list[str], what: str, notes: list[str]) -> pd.DataFrame:
    repeated = table.duplicated(key)
    note_count(notes, repeated.sum(), f"Duplicate {what} dropped, keeping the first")
    return table[~repeated]
