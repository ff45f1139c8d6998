"""Films that are found by title, or by likeness to another."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from recommender.catalog import Catalog
from recommender.models.graph import GENRE
from recommender.models.ranking import NEVER, top
from recommender.trained import Trained

SHARED = 3  # people named


@dataclass(frozen=True)
class Found:
    movie_id: str
    title: str
    year: int | None
    genres: tuple[str, ...]
    imdb_id: str | None
    ratings: int


@dataclass(frozen=True)
class Similar:
    movie_id: str
    title: str
    year: int | None
    genres: tuple[str, ...]
    imdb_id: str | None
    score: float
    shared: tuple[str, ...]  # directors and actors of both films


def found(catalog: Catalog, movie: int) -> Found:
    return Found(*catalog.film(movie), int(catalog.index.popularity[movie]))


def similar_films(trained: Trained, movie: int, n: int) -> list[Similar]:
    catalog, graph = trained.catalog, trained.catalog.graph
    scores = trained.blend.similarity(np.array([movie]))
    scores[0, catalog.repeats] = scores[0, catalog.original[movie]] = NEVER
    own = set(graph.links[movie].tolist())
    rows = []
    for other in top(scores, n).values.tolist():
        shared = [graph.names[e] for e in graph.links[other].tolist() if e in own and e < graph.bounds[GENRE]]
        rows.append(
            Similar(*catalog.film(other), float(scores[0, other]), tuple(dict.fromkeys(shared))[:SHARED])
        )
    return rows
