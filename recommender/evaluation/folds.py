"""Reads a caller's own training and test tables."""

from dataclasses import replace

import numpy as np
import pandas as pd

from loader.core.dataset import Dataset
from loader.core.errors import DataError
from loader.core.notes import note_count
from loader.join.adding import titled, with_films
from loader.sources import read_more
from loader.tables.files import Location
from loader.tables.options import Options
from loader.titles.matching import TitleIndex
from recommender.catalogue import Catalogue
from recommender.evaluation.options import Folds
from recommender.evaluation.splits import pairs
from recommender.models.ratings import Ratings


def read(
    train: Location, test: Location, loaded: Dataset | None, options: Options, notes: list[str]
) -> tuple[Catalogue, Folds, list[str]]:
    """The `loaded` films with any others that the folds name, the folds, and their users' ids."""
    films, tables = loaded or Dataset.of("", pd.DataFrame()), []
    for source in (train, test):
        fold = read_more([source], options, TitleIndex.build(films.movies))
        if fold.ratings.empty:
            raise DataError(f"{fold.name} has no ratings or views.")
        films, options = titled(with_films(fold, films)), replace(options, usual_scale=fold.scale)
        tables.append(fold.ratings)
        notes += fold.notes
    users = pd.Index(np.union1d(*(table["user_id"].cat.categories for table in tables)))
    tables = [table.assign(user_id=table["user_id"].cat.set_categories(users)) for table in tables]
    taught, tested = (Ratings.from_dataset(Dataset.of("", films.movies, table)) for table in tables)

    repeated = np.isin(pairs(tested), pairs(taught))
    note_count(notes, repeated.sum(), "Test rows left out, as the training fold has the same user and film")
    if repeated.all():
        raise DataError(
            "The training fold has the user and film of every test row, so nothing is left to test."
        )
    tested, counts = tested.where(~repeated), taught.counts()
    if loaded:
        note_count(notes, len(films.movies) - len(loaded.movies), "Films that the loaded data does not know")
    if unknown := tested.counts()[counts == 0].sum():
        different = np.count_nonzero(tested.counts()[counts == 0])
        what = "Test rows of films that the training fold lacks, which are still tested"
        notes.append(f"{what}: {unknown:,}, of {different:,} films.")
    note_count(notes, np.count_nonzero(taught.movies.lengths == 0), "Test users that the training fold lacks")
    return Catalogue.from_dataset(films, counts), Folds(taught, tested), users.tolist()
