"""Every movie's runtime, language, certificate, plot and outside votes, as arrays."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from loader.core.packed import Array, Strings

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Labels:
    """A column of text that has few different values."""

    names: Strings  # sorted
    codes: Array  # each movie's position in those

    @classmethod
    def of(cls, texts: list[str]) -> Labels:
        places = {name: at for at, name in enumerate(sorted(set(texts)))}
        return cls(Strings.of(places), np.fromiter(map(places.__getitem__, texts), np.int32, len(texts)))

    def __getitem__(self, movie: int) -> str:
        return self.names[self.codes[movie]]

    def marks(self, by_name: list[bool]) -> Array:
        return np.array(by_name, bool)[self.codes]

    def main(self) -> Labels:
        """With only the first of each list."""
        first = Labels.of([name.partition("|")[0] for name in self.names])
        return Labels(first.names, first.codes[self.codes])


@dataclass(frozen=True, eq=False)
class FactTable:
    """It has the names of `FACT_COLUMNS`. What is not known is 0, or empty text."""

    runtime: Array
    language: Labels
    certificate: Labels
    plot: Strings
    votes: Array
    average: Array

    @classmethod
    def of(cls, movies: pd.DataFrame) -> FactTable:
        language, certificate, plot = (
            movies[column].to_numpy(object, na_value="").tolist()
            for column in ("language", "certificate", "plot")
        )
        return cls(
            movies["runtime"].to_numpy(np.int32, na_value=0),
            Labels.of(language),
            Labels.of(certificate),
            Strings.of(plot),
            movies["votes"].to_numpy(np.int64, na_value=0),
            movies["average"].to_numpy(np.float64, na_value=0),
        )

    @classmethod
    def unknown(cls, n_movies: int) -> FactTable:
        texts, zeros = [""] * n_movies, np.zeros(n_movies, np.int32)
        return cls(zeros, Labels.of(texts), Labels.of(texts), Strings.of(texts), zeros, zeros)

    def known(self, fact: str) -> Array:
        """Marks the movies that have it."""
        column = getattr(self, fact)
        if isinstance(column, Labels):
            return column.marks(list(map(bool, column.names)))
        return np.asarray((np.diff(column.starts) if isinstance(column, Strings) else column) > 0)

    def value(self, fact: str, movie: int) -> Any:
        """None if it is not known."""
        value = getattr(self, fact)[movie]
        return (value if isinstance(value, str) else value.item()) or None
