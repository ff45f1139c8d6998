"""The movies as people know them. This is the boundary where ids and titles become positions, and back."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from loader.errors import NotFoundError
from loader.matching import TitleIndex
from loader.packed import Array
from recommender.models.graph import GENRE, Graph

if TYPE_CHECKING:
    from loader.dataset import Dataset


class Film(NamedTuple):
    movie_id: str
    title: str
    year: int | None
    genres: tuple[str, ...]
    imdb_id: str | None


@dataclass(frozen=True)
class Catalog:
    index: TitleIndex
    graph: Graph
    original: Array  # where a source lists one film under several ids, the most rated of them; else itself

    @classmethod
    def from_dataset(cls, dataset: Dataset) -> Catalog:
        movies = dataset.movies
        counts = np.bincount(dataset.ratings["movie_id"].cat.codes, minlength=len(movies))
        film = movies["imdb_id"].fillna(movies["title"] + " " + movies["year"].astype("string"))
        films, _ = film.fillna("id:" + movies["movie_id"]).factorize()
        most_rated_first = np.argsort(-counts, kind="stable")
        originals = most_rated_first[np.unique(films[most_rated_first], return_index=True)[1]]
        return cls(TitleIndex.build(movies, counts), Graph.from_dataset(dataset), originals[films])

    def __len__(self) -> int:
        return len(self.original)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return dict(zip(self.index.ids, range(len(self)), strict=True))

    def locate(self, by_id: Mapping[str, float]) -> dict[int, float]:
        """The same values by position, for the ids that are in the catalogue."""
        positions = self._positions
        # In order, as the order of a sum shows in its last digits, and each store has its own.
        return dict(sorted([(positions[id_], value) for id_, value in by_id.items() if id_ in positions]))

    @cached_property
    def film(self) -> Callable[[int], Film]:
        """What rows say of a movie. Lists name the same few again and again, so it is remembered."""

        @cache
        def film(movie: int) -> Film:
            index = self.index
            imdb_id = index.imdb_ids[movie]
            return Film(
                index.ids[movie],
                index.titles[movie],
                int(index.years[movie]) or None,
                self.graph.genres_of(movie),
                f"tt{imdb_id}" if imdb_id else None,
            )

        return film

    @cached_property
    def repeats(self) -> Array:
        """The movies that are another's double, and so are never listed."""
        return np.flatnonzero(self.original != np.arange(len(self)))

    @cached_property
    def _entities(self) -> dict[tuple[bool, str], list[int]]:
        entities = defaultdict(list)
        first_genre = self.graph.of_kind(GENRE).start
        for entity, name in enumerate(self.graph.names):
            entities[entity >= first_genre, _plain(name)].append(entity)
        return dict(entities)

    def films_of(self, name: str, *, genre: bool) -> Array:
        """The movies of a genre, or of a person as director or actor. Case and accents don't count."""
        found = self._entities.get((genre, _plain(name)))
        if found is None:
            raise NotFoundError(self._not_found(name, genre))
        return self.graph.films.gather(np.array(found))

    def _not_found(self, name: str, genre: bool) -> str:
        from rapidfuzz import fuzz, process, utils

        graph, what = self.graph, "genre" if genre else "person"
        known = [entities[0] for (is_genre, _), entities in self._entities.items() if is_genre == genre]
        if not known:
            return f"The data names no {what}. Load it again, adding a source that does with `--with`."
        names = [
            graph.names[entity] for entity in sorted(known, key=lambda entity: -len(graph.films[entity]))
        ]
        near = process.extract(
            name[:200], names, scorer=fuzz.WRatio, processor=utils.default_process, limit=3
        )
        return f"There is no {what} {name!r}. The nearest are {', '.join(text for text, _, _ in near)}."


def _plain(name: str) -> str:
    """
    >>> _plain("Sci-Fi"), _plain("Pedro Almodóvar")
    ('scifi', 'pedroalmodovar')
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold()))) or name
