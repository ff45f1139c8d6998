"""The sample as a `Dataset`.

`films.csv` was written by a language model, and its years and IMDb ids were checked against MovieLens's
catalogue where that has the film. It lists the best known films first, and a film's id is its row's number.
"""

from importlib.resources import files

import pandas as pd

from loader.core.dataset import Dataset
from loader.core.schema import ACTOR, DIRECTOR, KINDS, TAG
from loader.formats.assemble import listed
from loader.formats.sample.audience import synthetic_ratings

NAME = "sample (synthetic ratings)"
NOTE = "The films are real, but the ratings are synthetic: a seeded generator made up every user."


def read() -> Dataset:
    """The sample, which is the same on every call."""
    with (files("loader.formats.sample") / "films.csv").open("rb") as file:
        films = pd.read_csv(file, dtype={"imdb_id": "string"})
    films["movie_id"] = (films.index + 1).astype("string")
    links = {kind: listed(films["movie_id"], films[kind.table], r"\|", kind.name_column) for kind in KINDS}
    links[TAG] = links[TAG].assign(weight=1, users=0)
    for credits in (links[DIRECTOR], links[ACTOR]):
        credits["person_id"] = credits["name"].str.lower().str.replace(" ", "_")
        credits["billing"] = credits.groupby("movie_id").cumcount() + 1
    return Dataset.of(NAME, films, synthetic_ratings(films), links, [NOTE])
