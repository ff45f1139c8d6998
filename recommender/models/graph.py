"""Who and what each movie is linked to. Directors, actors and genres are all *entities*, in one numbering."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from loader.packed import Array, Ragged, Strings, starts_of
from recommender.models.ratings import sparse

if TYPE_CHECKING:
    from loader.dataset import Dataset
    from recommender.models.ratings import Sparse

KINDS = ("director", "actor", "genre")
DIRECTOR, ACTOR, GENRE = range(3)


@dataclass(frozen=True)
class Graph:
    ids: Strings  # directors, then actors, then genres, each sorted by id
    names: Strings
    bounds: Array  # where each kind starts, and where the last one ends
    links: Ragged  # each movie's entities: directors, actors in billing order, genres
    films: Ragged  # each entity's movies
    years: Array  # each movie's, or 0

    @classmethod
    def from_dataset(cls, dataset: Dataset) -> Graph:
        import pandas as pd

        movie_ids = pd.Index(dataset.movies["movie_id"])
        genres = dataset.genres.assign(person_id=dataset.genres["genre"], name=dataset.genres["genre"])
        # Where the billing is not known, those with the most films are likeliest to be the leads.
        actors = dataset.actors.assign(rarity=-dataset.actors.groupby("person_id")["name"].transform("size"))
        actors = actors.sort_values(["movie_id", "billing", "rarity"])
        ids: list[str] = []
        names: list[str] = []
        sizes, movie_parts, entity_parts = [], [], []
        for table in (dataset.directors, actors, genres):
            codes, unique = pd.factorize(table["person_id"], sort=True)
            movie_parts.append(movie_ids.get_indexer(pd.Index(table["movie_id"])))
            entity_parts.append(codes + len(ids))
            sizes.append(len(unique))
            ids += unique.tolist()
            names += table["name"].iloc[np.unique(codes, return_index=True)[1]].tolist()
        movies, entities = np.concatenate(movie_parts), np.concatenate(entity_parts)
        return cls(
            Strings.of(ids),
            Strings.of(names),
            starts_of(np.array(sizes)),
            Ragged.group(movies, entities, len(movie_ids)),
            Ragged.group(entities, movies, len(ids)),
            dataset.movies["year"].fillna(0).to_numpy(np.int32),
        )

    def __len__(self) -> int:
        return len(self.ids)

    def of_kind(self, kind: int) -> slice:
        return slice(int(self.bounds[kind]), int(self.bounds[kind + 1]))

    def kinds(self, entities: Array) -> Array:
        return np.searchsorted(self.bounds[1:], entities, side="right")

    def find(self, kind: int, entity_id: str) -> int | None:
        span = self.of_kind(kind)
        at = bisect_left(self.ids, entity_id, span.start, span.stop)
        return at if at < span.stop and self.ids[at] == entity_id else None

    @property
    def has_people(self) -> bool:
        return bool(self.bounds[GENRE] > 0)

    def credit_weights(self) -> Array:
        """For each link: 1 for a director, less with each billing, and 0 if it leads to no other film."""
        links = self.links
        kinds, movies = self.kinds(links.values), links.rows
        directors = np.bincount(movies[kinds == DIRECTOR], minlength=len(links))
        billing = np.arange(len(kinds)) - (links.starts[:-1] + directors)[movies]
        weights = np.where(kinds == DIRECTOR, 1, 0.7 / np.sqrt(1 + np.maximum(billing, 0) / 2))
        weights[(kinds == GENRE) | (self.films.lengths[links.values] == 1)] = 0
        return weights.astype(np.float32)

    def people_matrix(self) -> Sparse:
        """Movies × the people who link two films or more, holding the credits' weights."""
        linking = np.flatnonzero(self.films.lengths[: self.bounds[GENRE]] > 1)
        return sparse(self.links, len(self), self.credit_weights())[:, linking]

    def genre_matrix(self) -> Array:
        return sparse(self.links, len(self))[:, self.of_kind(GENRE)].toarray()

    def genres_and_eras(self) -> Array:
        """Movies × (genres, decades). A year is shared between its two nearest decades."""
        known = self.years[self.years > 0].clip(1880, 2100) // 10 * 10
        decades = np.arange(known.min(initial=2100), known.max(initial=1880) + 20, 10)
        eras = np.maximum(0, 1 - np.abs(self.years[:, None] - decades) / 10)
        return np.hstack([self.genre_matrix(), eras], dtype=np.float32)

    @cached_property
    def genres(self) -> list[str]:
        return [self.names[entity] for entity in range(self.bounds[GENRE], len(self))]

    def genres_of(self, movie: int) -> tuple[str, ...]:
        first = int(self.bounds[GENRE])
        return tuple(self.genres[entity - first] for entity in self.links[movie].tolist() if entity >= first)
