"""Whole tables into the graph and out of it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from neo4j import Record

from loader.core.dataset import Dataset
from loader.core.events import MILLISECONDS, in_seconds
from loader.core.packed import Array
from loader.core.schema import MOVIE, MOVIE_COLUMNS, USER, Node
from loader.join.adding import with_events
from loader.tables.values import as_list, integers
from recommender.models.ratings import FEWEST_STARS
from recommender.store.neo4j import digests, events, films
from recommender.store.neo4j.connection import Connection
from recommender.store.neo4j.job import Ends, Job
from recommender.store.neo4j.schema import STAGED, Graphs, Schema, camel
from recommender.store.neo4j.statements import create_nodes, statement


def delete_leftovers(job: Job) -> None:
    """Delete what no query reads: data that was replaced, or staged by a load that did not finish."""
    job.delete_edges(statement("load/delete_edges"), owners=statement("load/leftovers"))
    job.delete_all(statement("load/delete_nodes"))


def stage_dataset(job: Job, dataset: Dataset) -> None:
    """Write the data beside what is loaded, under labels of its own: StagedMovie, StagedUser and so on."""
    movies = {camel(column): as_list(dataset.movies[column].array) for column in MOVIE_COLUMNS}
    movies[digests.PROPERTY] = digests.of_films(dataset)
    own = [dataset.properties.get(movie, {}) for movie in movies[MOVIE.key]]
    job.write_rows(MOVIE.label, create_nodes(STAGED.node(MOVIE), movies, more=True), *movies.values(), own)
    for kind, links in dataset.links.items():
        entities = links.drop_duplicates(kind.id_column)
        columns = {kind.key: kind.id_column, "name": kind.name_column}
        job.write_nodes(STAGED.node(kind), {name: entities[at].tolist() for name, at in columns.items()})
        movie, entity = _ends(MOVIE, links["movie_id"]), _ends(kind, links[kind.id_column])
        properties = {name: links[name].array for name in kind.link_properties}
        job.write_edges(
            kind.relationship, *((entity, movie) if kind.is_maker else (movie, entity)), properties
        )
    for batch in dataset.batches():
        _stage_users(job, batch, movies[digests.PROPERTY])


def _stage_users(job: Job, dataset: Dataset, movie_digests: list[int]) -> None:
    user_ids = dataset.user_ids.tolist()
    users = {USER.key: user_ids, "name": [f"User {user}" for user in user_ids]}
    job.write_nodes(STAGED.node(USER), users | {digests.PROPERTY: digests.of_users(dataset, movie_digests)})
    rows, is_view = dataset.ratings, dataset.ratings["rating"].isna()
    if rows["timestamp"].isna().all():
        rows = rows.drop(columns=["timestamp", "sequence"])
    ratings = rows[~is_view] if is_view.any() else rows
    for name, table in {"RATED": ratings, "VIEWED": rows[is_view].drop(columns="rating")}.items():
        properties = {column: table[column].array for column in table.columns[2:]}
        job.write_edges(
            name, _ends(USER, table["user_id"]), _ends(MOVIE, table["movie_id"]), properties, True
        )


def _ends(node: Node, column: pd.Series[str]) -> Ends:
    positions, ids = column.factorize()
    return Ends(STAGED.node(node), list(map(str, ids)), positions)


def read_dataset(connection: Connection, graphs: Graphs, name: str, timed: bool) -> Dataset:
    known = films.read(connection, graphs, name)
    ratings = read_events(connection, graphs, known.movies["movie_id"].tolist(), timed=timed)
    return Dataset.of(name, known.movies, ratings, known.links)


def read_events(
    connection: Connection, graphs: Graphs, movie_ids: list[str], *, timed: bool, ids: list[str] | None = None
) -> pd.DataFrame:
    """The ratings and views of all users, or of those with these `ids`."""
    which = "read/all_users" if ids is None else "read/some_users"
    ratings = read_ratings(connection, graphs.attached or graphs.own, movie_ids, which, timed, ids=ids)
    # Only their times can settle a film that was rated twice, or that both graphs have an event for.
    unclear, users = _rated_twice(ratings), []
    if graphs.attached:
        own = read_ratings(connection, graphs.own, movie_ids, which, ids=ids)
        unclear, users = (
            pd.concat([unclear.astype(object), own.astype(object)]),
            own["user_id"].cat.categories.tolist(),
        )
    pairs = set(zip(unclear["user_id"], unclear["movie_id"], strict=True))
    settled = events.read(connection, graphs.all, pairs) if pairs else {}
    return with_events(ratings, {pair: settled.get(pair, []) for pair in pairs}, users)


def read_ratings(
    connection: Connection,
    schema: Schema,
    movie_ids: list[str],
    users: str = "read/all_users",
    timed: bool = False,
    **parameters: Any,
) -> pd.DataFrame:
    """In the order that `Dataset` wants, as sorting 32 million rows there would take a gigabyte.

    `users` is the statement that matches them, with these `parameters`.
    """
    nodes, ids = connection.read(schema.statement("read/movie_nodes"))[0]
    positions = np.append(pd.Index(movie_ids).get_indexer(ids), -1).astype(np.int32)
    nodes = np.array([*nodes, np.iinfo(np.int64).max], np.int64)  # which stands for any other node
    to_stars = np.float32(5 / schema.sections["rating"]["scale"])

    def history(rated: list[int], ratings: list[float], *timing: list[Any]) -> list[Array]:
        found = nodes.searchsorted(rated)
        movies = np.where(nodes[found] == rated, positions[found], np.int32(-1))
        order = np.argsort(movies)[np.count_nonzero(movies < 0) :]  # less those that are no known movie
        stars = (np.array(ratings, np.float32)[order] * to_stars).clip(FEWEST_STARS, 5)
        if not timed:
            return [movies[order], stars]
        times, sequences = (each or [np.nan] * len(rated) for each in timing)
        return [movies[order], stars, _in_seconds(times)[order], np.array(sequences, np.float64)[order]]

    def consume(records: Iterable[Record]) -> dict[str, list[list[Array]]]:
        by_user: dict[str, list[list[Array]]] = {}  # an attached graph may have several nodes for one
        for user, *lists in records:
            by_user.setdefault(user, []).append(history(*lists))
        return by_user

    def listed(name: str) -> str:
        """Nothing where a user has no such value at all, which spares data without times the traffic."""
        if not timed or (value := schema.names[name]) == "null":
            return "collect(null)"
        return f"CASE WHEN count({value}) > 0 THEN collect(coalesce({value}, NaN)) END"

    names = {"users": schema.statement(users), "times": listed("time"), "sequences": listed("sequence")}
    text = schema.statement("read/ratings", **names)
    by_user = connection.stream(text, consume, **parameters)
    user_ids = sorted(by_user)
    lengths = [sum(len(part[0]) for part in by_user[user]) for user in user_ids]
    parts = [history([], [], [], []), *(part for user in user_ids for part in by_user.pop(user))]
    movies, stars, *timing = map(np.concatenate, zip(*parts, strict=True))
    codes = np.repeat(np.arange(len(user_ids), dtype=np.int32), lengths)
    table = {
        "user_id": pd.Categorical.from_codes(codes, pd.Index(user_ids, dtype="string")),
        "movie_id": pd.Categorical.from_codes(movies, pd.Index(movie_ids, dtype="string")),
        "rating": stars,
    }
    times = dict(zip(("timestamp", "sequence"), map(integers, timing), strict=False))
    return pd.DataFrame(table | times, copy=False)


def _in_seconds(times: list[Any]) -> Array:
    """NaN for no time. Plain seconds, the usual case, need no look at each."""
    if (
        set(map(type, times)) <= {int, float}
        and not (abs(seconds := np.array(times, float)) > MILLISECONDS).any()
    ):
        return seconds
    return np.array([*map(in_seconds, times)], float)


def _rated_twice(ratings: pd.DataFrame) -> pd.DataFrame:
    """A row for each rating of a user and movie but the first."""
    user, movie = (ratings[column].cat.codes.to_numpy() for column in ("user_id", "movie_id"))
    again = np.flatnonzero((user[1:] == user[:-1]) & (movie[1:] == movie[:-1]))
    repeated = ratings.take(np.union1d(again, again + 1)).dropna(subset="rating")
    return repeated[repeated.duplicated(["user_id", "movie_id"])]
