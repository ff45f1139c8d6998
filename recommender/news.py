"""What a batch says of films that the catalogue does not already say."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from loader.core.dataset import Dataset
from loader.core.notes import some
from loader.core.packed import Array
from loader.core.schema import Kind
from recommender.catalogue import Catalogue


def news_in(batch: Dataset, catalogue: Catalogue, notes: list[str], *, from_ids: bool) -> Dataset:
    """The films that are new or changed, with their new links. Known genres and people get their ids.

    With `from_ids`, an id that only events name makes a film too.
    """
    movies, index = batch.movies, catalogue.index
    at = catalogue.positions(movies["movie_id"].tolist())
    changed = at < 0
    columns: dict[str, Any] = {
        "title": index.titles,
        "year": index.years,
        "imdb_id": index.imdb_ids,
        "tmdb_id": index.tmdb_ids,
    }
    for column, known in (columns | vars(catalogue.graph.facts)).items():
        given = np.flatnonzero(movies[column].notna() & ~changed)
        changed[given] = movies[column].to_numpy(object)[given] != [
            known[movie] for movie in at[given].tolist()
        ]

    links = {
        kind: _new_links(kind, table, catalogue) if len(table) else table
        for kind, table in batch.links.items()
    }
    for table in links.values():
        changed |= movies["movie_id"].isin(table["movie_id"]).to_numpy()
    is_bare = (at < 0) & movies["title"].isna().to_numpy()
    if not from_ids:
        described = [*batch.properties, *(movie for table in links.values() for movie in table["movie_id"])]
        is_bare &= ~movies["movie_id"].isin(described).to_numpy()
        changed &= ~is_bare
    if bare := movies["movie_id"][is_bare].tolist():
        what = (
            "New films that have only an id so far"
            if from_ids
            else "Films that count once `train` finds them"
        )
        notes.append(f"{what}: {some(bare)}.")
    if len(named := movies["title"][at < 0].dropna()):
        notes.append(f"New films: {some(named.tolist())}.")
    return Dataset.of(batch.name, movies[changed], None, links)


def _new_links(kind: Kind, links: pd.DataFrame, catalogue: Catalogue) -> pd.DataFrame:
    graph, ids, names = catalogue.graph, links[kind.id_column].tolist(), links[kind.name_column].tolist()
    found: dict[tuple[str, str], int | None] = {}
    for id_, name in set(zip(ids, names, strict=True)):
        entity = graph.find(kind, id_)
        # A table that gives no ids has the name for one.
        found[id_, name] = catalogue.entities.named(kind, name) if entity is None and id_ == name else entity
    entities = [found[link] for link in zip(ids, names, strict=True)]
    links = links.assign(
        **{
            column: [
                own if entity is None else known[entity] for own, entity in zip(given, entities, strict=True)
            ]
            for column, given, known in [
                (kind.name_column, names, graph.names),
                (kind.id_column, ids, graph.ids),
            ]
        }
    )
    movies = catalogue.positions(links["movie_id"].tolist())
    is_new = ~_are_linked(
        catalogue, movies, np.array([-1 if entity is None else entity for entity in entities])
    )
    if kind.is_replaced:  # so having fewer is news too
        had = np.bincount(graph.links.rows, graph.is_of(kind, graph.links.values), len(catalogue))[movies]
        is_new |= links.groupby("movie_id")["movie_id"].transform("size").to_numpy() != had
        is_new = links["movie_id"].isin(links["movie_id"][is_new]).to_numpy()
    return links[is_new].drop_duplicates(["movie_id", kind.id_column])


def _are_linked(catalogue: Catalogue, movies: Array, entities: Array) -> Array:
    graph = catalogue.graph
    pairs = graph.links.rows * np.int64(len(graph)) + graph.links.values
    linked: Array = np.isin(movies * len(graph) + entities, pairs) & (movies >= 0) & (entities >= 0)
    return linked
