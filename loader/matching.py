"""The one title matcher."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from loader.errors import NotFoundError
from loader.packed import Array, Ragged, Strings
from loader.titles import key, parse

if TYPE_CHECKING:
    import pandas as pd


class Match(NamedTuple):
    movie: int | None
    likely: int | None = None
    doubt: str = ""


@dataclass(frozen=True)
class TitleIndex:
    ids: Strings
    titles: Strings
    imdb_ids: Strings
    tmdb_ids: Strings
    years: Array
    popularity: Array
    keys: Strings
    bearers: Ragged

    @classmethod
    def build(cls, movies: pd.DataFrame, popularity: Array | None = None) -> TitleIndex:
        text = [movies[name].fillna("").tolist() for name in ("movie_id", "title", "imdb_id", "tmdb_id")]
        pairs = [(key(n), m) for m, more in enumerate(movies["aliases"]) for n in (text[1][m], *more)]
        pairs += [(f"#{imdb}", m) for m, imdb in enumerate(text[2]) if imdb]
        keys, rows = np.unique(np.array([k for k, _ in pairs], object), return_inverse=True)
        ids, titles, imdb_ids, tmdb_ids = map(Strings.of, text)
        years = movies["year"].fillna(0).to_numpy(np.int32)
        counts = np.zeros(len(movies), np.int32) if popularity is None else popularity
        bearers = Ragged.group(rows, np.array([m for _, m in pairs]), len(keys))
        return cls(ids, titles, imdb_ids, tmdb_ids, years, counts, Strings.of(keys), bearers)

    def label(self, movie: int) -> str:
        return f"{self.titles[movie]} ({self.years[movie]})" if self.years[movie] else self.titles[movie]

    def match(
        self,
        title: str,
        year: int | None = None,
        imdb_id: str | None = None,
        tmdb_id: str | None = None,
        aliases: Sequence[str] = (),
    ) -> Match:
        name = parse(title)
        year = year or name.year
        found = self._bearing(f"#{imdb_id.removeprefix('tt').zfill(7)}") if imdb_id else []
        found = found or [m for m in self._bearing(key(name.title)) if year in (None, self.years[m])]
        return Match(found[0] if len(set(found)) == 1 else None)

    def resolve(self, text: str) -> int:
        movie = self.ids.find(text[3:]) if text.startswith("id:") else self.match(text, None, text).movie
        if movie is None:
            raise NotFoundError(f"No one movie is called {text!r}.")
        return movie

    def search(self, text: str, n: int) -> list[int]:
        return self._bearing(key(text))[:n]

    def _bearing(self, name: str) -> list[int]:
        at = self.keys.find(name)
        return [] if at is None else self.bearers[at].tolist()
