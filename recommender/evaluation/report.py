"""A protocol's rows, with the figures and splits behind them as data frames."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from loader.core.packed import Array
from loader.tables.formulas import guard
from loader.tables.values import integers
from recommender.evaluation.splits import Split
from recommender.models.ratings import FEWEST_STARS, Ratings
from recommender.rows import Rows

T = TypeVar("T")


class Report(Rows[T]):
    def __init__(
        self,
        kind: type[T],
        rows: Iterable[T],
        notes: Iterable[str],
        by_user: pd.DataFrame,
        splits: Callable[[], pd.DataFrame],
        chosen: Mapping[str, float] = {},
    ) -> None:
        super().__init__(kind, rows, notes)
        self.chosen = dict(chosen)  # the baselines' settings
        self.ids: dict[
            str, Sequence[str]
        ] = {}  # for the frames' columns `user` and `movie_id`, which hold positions
        self._by_user, self._splits = by_user, splits

    def by_user(self) -> pd.DataFrame:
        """A row for each split, model and tested user."""
        return self._named(self._by_user)

    def splits(self) -> pd.DataFrame:
        """A row for each rating of each split, with its `part`. Each user's are in order."""
        return self._named(self._splits())

    def export(self, folder: Path) -> None:
        """As CSV files. Those of a split can be given back as folds."""
        tables = {"results": self.to_frame(), "by-user": self.by_user()}
        for (split, part), rows in self.splits().groupby(["split", "part"]):
            tables[f"split-{split}-{part}"] = rows.drop(columns=["split", "part"]).dropna(axis=1, how="all")
        for name, table in tables.items():
            texts = {
                column: table[column].astype("category").map(guard)
                for column in {*self.ids, "model"} & {*table}
            }
            table.assign(**texts).to_csv(folder / f"{name}.csv", index=False)

    def _named(self, table: pd.DataFrame) -> pd.DataFrame:
        named = {
            column: pd.array(self.ids[column], "string").take(table[column].to_numpy())
            for column in self.ids.keys() & {*table}
        }
        return table.assign(**named)


def rows_of(splits: Sequence[Split]) -> pd.DataFrame:
    """`given` is what users who are kept out of training bring."""
    tables = []
    for number, split in enumerate(splits, 1):
        parts = {"train": (split.train, split.taught), "test": (split.hidden, split.users)}
        parts |= {} if split.taught is None else {"given": (split.given, split.users)}
        tables += [
            pd.DataFrame({"split": number, "part": part, **_columns(*own)}) for part, own in parts.items()
        ]
    return pd.concat(tables, ignore_index=True)


def _columns(ratings: Ratings, users: Array | None) -> dict[str, object]:
    times = np.full(len(ratings.stars), np.nan) if ratings.times is None else ratings.times
    order = np.lexsort((times, ratings.users))
    return {
        "user": ratings.users if users is None else users[ratings.users],
        "movie_id": ratings.movies.values[order],
        "rating": np.where(ratings.stars < FEWEST_STARS, np.nan, ratings.stars)[order],
        "timestamp": integers(np.floor(times[order])),
    }
