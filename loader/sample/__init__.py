"""A small data set that needs no download: real films, and synthetic ratings.

`films.csv` was written by a language model, and its years and IMDb ids were checked against MovieLens's
catalogue where that has the film. It lists the best known films first, and a film's id is its row's number.
"""

from __future__ import annotations

from importlib.resources import files

import pandas as pd

from loader.dataset import Dataset
from loader.sample.audience import synthetic_ratings

NAME = "sample (synthetic ratings)"
NOTE = "The films are real, but the ratings are synthetic: a seeded generator made up every user."


def read() -> Dataset:
    """The sample, which is the same on every call."""
    with (files(__name__) / "films.csv").open("rb") as file:
        films = pd.read_csv(file, dtype={"imdb_id": "string"})
    films["movie_id"] = (films.index + 1).astype("string")
    return Dataset.of(
        NAME,
        films,
        synthetic_ratings(films),
        genres=_one_per_row(films, "genres", "genre"),
        actors=_credits(films, "actors"),
        directors=_credits(films, "directors"),
        notes=[NOTE],
    )


def _one_per_row(films: pd.DataFrame, column: str, singular: str) -> pd.DataFrame:
    lists = pd.DataFrame({"movie_id": films["movie_id"], singular: films[column].str.split("|")})
    return lists.explode(singular, ignore_index=True)


def _credits(films: pd.DataFrame, column: str) -> pd.DataFrame:
    people = _one_per_row(films, column, "name")
    return people.assign(
        person_id=people["name"].str.lower().str.replace(" ", "_"),
        billing=people.groupby("movie_id").cumcount() + 1,
    )
