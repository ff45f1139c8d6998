"""What is known of each movie, and what it is linked to. The entities of all kinds share one numbering."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from loader.core.packed import Array, Ragged, Strings, starts_of
from loader.core.schema import ACTOR, DIRECTOR, FORMATS, GENRE, KINDS, TAG, Kind
from recommender.models.facts import FactTable
from recommender.models.numerics.sparse import Sparse, sparse
from recommender.models.words import Words

if TYPE_CHECKING:
    from loader.core.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Graph:
    ids: Strings  # kind by kind, each sorted by id
    names: Strings
    bounds: Array  # where each kind starts, and where the last one ends
    links: Ragged  # each movie's entities, kind by kind: actors in billing order, the most used tags first
    films: Ragged  # each entity's movies
    years: Array  # each movie's, or 0
    # Format 1 has none of these; see `completed`.
    weights: Array = field(default_factory=lambda: np.zeros(0))  # parallel to `links`: a tag's, and else 1
    taggers: Array = field(default_factory=lambda: np.zeros(0))  # how much of each weight is from users
    facts: FactTable = field(default_factory=lambda: FactTable.unknown(0))
    name_words: Words = field(default_factory=lambda: Words.of([]))  # of the entities from `first_theme` on
    plot_words: Words = field(default_factory=lambda: Words.of([]))

    @classmethod
    def from_dataset(cls, dataset: Dataset) -> Graph:
        import pandas as pd

        movie_ids = pd.Index(dataset.movies["movie_id"])
        # Where the billing is not known, those with the most films are likeliest to be the leads.
        actors = dataset.links[ACTOR]
        actors = actors.assign(rarity=-actors.groupby("person_id")["name"].transform("size"))
        tables = {**dataset.links, ACTOR: actors.sort_values(["movie_id", "billing", "rarity"])}
        tags = tables[TAG].fillna({"weight": 1, "users": 0})
        tables[TAG] = tags.sort_values("weight", ascending=False, kind="stable")
        ids: list[str] = []
        names: list[str] = []
        sizes, movie_parts, entity_parts = [], [], []
        for kind in KINDS:
            table = tables[kind]
            codes, unique = pd.factorize(table[kind.id_column], sort=True)
            movie_parts.append(movie_ids.get_indexer(pd.Index(table["movie_id"])))
            entity_parts.append(codes + len(ids))
            sizes.append(len(unique))
            ids += unique.tolist()
            names += table[kind.name_column].iloc[np.unique(codes, return_index=True)[1]].tolist()
        movies, entities = np.concatenate(movie_parts), np.concatenate(entity_parts)
        order = np.argsort(movies, kind="stable")
        weights, users = (
            np.concatenate([tables[kind].get(name, np.full(len(tables[kind]), usual)) for kind in KINDS])
            for name, usual in [("weight", 1), ("users", 0)]
        )
        bounds, facts = starts_of(np.array(sizes)), FactTable.of(dataset.movies)
        return cls(
            Strings.of(ids),
            Strings.of(names),
            bounds,
            Ragged.group(movies, entities, len(movie_ids)),
            Ragged.group(entities, movies, len(ids)),
            dataset.movies["year"].fillna(0).to_numpy(np.int32),
            weights[order].astype(np.float32),
            users[order].astype(np.float32),
            facts,
            Words.of(names[bounds[KINDS.index(GENRE)] :]),
            Words.of(facts.plot),
        )

    def completed(self) -> Graph:
        """A graph of format 1, with nothing of the kinds and facts that it did not have."""
        n_movies = len(self.links)
        return replace(
            self,
            bounds=np.pad(self.bounds, (0, len(KINDS) + 1 - len(self.bounds)), "edge"),
            weights=np.ones(len(self.links.values), np.float32),
            taggers=np.zeros(len(self.links.values), np.float32),
            facts=FactTable.unknown(n_movies),
            name_words=Words.of(self.genres.values()),
            plot_words=Words.of([""] * n_movies),
        )

    def without_users_tags(self) -> Graph:
        """For testing on films whose ratings are hidden, as their tags would show who watched them."""
        return replace(self, weights=self.weights - self.taggers)

    def __len__(self) -> int:
        return len(self.ids)

    def span(self, kind: Kind) -> slice:
        """The entities of a kind."""
        at = KINDS.index(kind)
        return slice(self._bounds[at], self._bounds[at + 1])

    @property
    def first_theme(self) -> int:
        """The *themes* are the entities that are no people: genres, tags and countries."""
        return self._bounds[KINDS.index(GENRE)]

    def ids_of(self, kind: Kind) -> list[str]:
        return list(self.ids)[self.span(kind)]

    def kind_of(self, entity: int) -> Kind:
        return KINDS[bisect_right(self._bounds, entity) - 1]

    def kind_numbers(self, entities: Array) -> Array:
        """Positions in KINDS."""
        return np.searchsorted(self.bounds[1:], entities, side="right")

    def is_of(self, kind: Kind, entities: Array) -> Array:
        span = self.span(kind)
        marks: Array = (entities >= span.start) & (entities < span.stop)
        return marks

    @cached_property
    def is_maker(self) -> Array:
        """Marks the directors and actors among all entities."""
        return np.repeat([kind.is_maker for kind in KINDS], np.diff(self.bounds))

    @property
    def has_makers(self) -> bool:
        return bool(self.is_maker.any())

    @cached_property
    def has_subjects(self) -> bool:
        """Whether any film has a tag or a plot."""
        return bool(self.has_any(TAG).any() or len(self.plot_words.vocabulary))

    def find(self, kind: Kind, entity_id: str) -> int | None:
        span = self.span(kind)
        at = bisect_left(self.ids, entity_id, span.start, span.stop)
        return at if at < span.stop and self.ids[at] == entity_id else None

    def has_any(self, kind: Kind) -> Array:
        """Marks the movies that are linked to an entity of this kind."""
        span, marks = self.span(kind), np.zeros(len(self.links), bool)
        marks[self.films.values[self.films.starts[span.start] : self.films.starts[span.stop]]] = True
        return marks

    @cached_property
    def genres(self) -> dict[int, str]:
        """Each genre's entity and name."""
        return {entity: self.names[entity] for entity in range(len(self))[self.span(GENRE)]}

    @cached_property
    def formats(self) -> list[int]:
        """The genres that are `FORMATS`."""
        return [entity for entity, name in self.genres.items() if name.lower() in FORMATS]

    def genres_of(self, movie: int) -> tuple[str, ...]:
        return tuple(self.genres[entity] for entity in self.links[movie].tolist() if entity in self.genres)

    def names_of(self, kind: Kind, movie: int) -> list[str]:
        span = self.span(kind)
        return [
            self.names[entity] for entity in self.links[movie].tolist() if span.start <= entity < span.stop
        ]

    def credit_weights(self) -> Array:
        """For each link: 1 for a director, less with each billing, and 0 if it leads to no other film."""
        links, movies = self.links, self.links.rows
        is_director = self.is_of(DIRECTOR, links.values)
        first_actor = links.starts[:-1] + np.bincount(movies[is_director], minlength=len(links))
        billing = np.arange(len(movies)) - first_actor[movies]
        weights = np.where(is_director, 1, 0.7 / np.sqrt(1 + np.maximum(billing, 0) / 2))
        weights[~self.is_maker[links.values] | (self.films.lengths[links.values] == 1)] = 0
        return weights.astype(np.float32)

    def maker_matrix(self) -> Sparse:
        """Movies × the makers who link two films or more, holding the credits' weights."""
        linking = np.flatnonzero(self.is_maker & (self.films.lengths > 1))
        return sparse(self.links, len(self), self.credit_weights())[:, linking]

    def genre_matrix(self) -> Array:
        return sparse(self.links, len(self))[:, self.span(GENRE)].toarray()

    @cached_property
    def _bounds(self) -> list[int]:
        return list(self.bounds.tolist())
