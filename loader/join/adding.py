"""A data set with what was added to it since."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from loader.core.dataset import Dataset
from loader.core.events import Event, Events
from loader.core.packed import runs, starts_of
from loader.core.schema import RATING_COLUMNS
from loader.formats.assemble import positions
from loader.formats.own.events import Read, together
from loader.tables.values import as_list


def with_films(old: Dataset, new: Dataset) -> Dataset:
    """The films of both, without ratings. What `new` says wins; see also `Kind.is_replaced`."""
    before, after = (each.movies.set_index("movie_id") for each in (old, new))
    after["aliases"] = after["aliases"].where(after["aliases"].map(len) > 0)
    links = {}
    for kind, had in old.links.items():
        added = new.links[kind]
        kept = had[~had["movie_id"].isin(added["movie_id"])] if kind.is_replaced else had
        links[kind] = pd.concat([kept, added]).drop_duplicates(["movie_id", kind.id_column])
    return Dataset.of(old.name, after.combine_first(before).reset_index(), None, links, old.notes)


def only_films(films: Dataset, ids: Collection[str]) -> Dataset:
    """Some of the films, without ratings."""
    wanted = pd.DataFrame({"movie_id": pd.array(list(ids), "string")})
    tables = films.movies, *films.links.values()
    movies, *links = (table[positions(wanted, table["movie_id"]) >= 0] for table in tables)
    properties = {movie: films.properties[movie] for movie in ids if movie in films.properties}
    return Dataset.of(films.name, movies, None, dict(zip(films.links, links, strict=True)), (), properties)


def in_parts(films: Dataset, rows: int) -> Iterator[Dataset]:
    """Runs of whole films, each with about so many films and links."""
    ids = films.movies["movie_id"]
    links = pd.concat([table["movie_id"] for table in films.links.values()]).value_counts()
    for first, last in runs(1 + links.reindex(ids, fill_value=0).to_numpy(), rows):
        yield only_films(films, ids[first:last].tolist())


def in_batches(ratings: pd.DataFrame, rows: int) -> Iterator[pd.DataFrame]:
    """Runs of whole users, each with about so many rows. There is always one."""
    lengths = np.bincount(ratings["user_id"].cat.codes, minlength=1)
    starts = starts_of(lengths)
    return (ratings[starts[first] : starts[last]] for first, last in runs(lengths, rows + 1))


def titled(films: Dataset) -> Dataset:
    """A film that nothing has named has its id for a title."""
    return replace(films, movies=films.movies.fillna({"title": films.movies["movie_id"]}))


def with_views(old: Dataset, log: Dataset) -> Dataset:
    """With the views of another table, and any films that only they name."""
    films, notes = titled(with_films(log, old)), [*old.notes, *log.notes]
    in_file_order = (each.ratings.sort_values("sequence", kind="stable") for each in (old, log))
    parts = [
        Read(*(rows[column].array for column in rows.columns.drop("sequence"))) for rows in in_file_order
    ]
    ratings = together([part._replace(stars=np.asarray(part.stars)) for part in parts], notes)
    return Dataset.of(f"{old.name} + {log.name}", films.movies, ratings, films.links, notes, old.properties)


def with_events(ratings: pd.DataFrame, events: Events, users: Sequence[str] = ()) -> pd.DataFrame:
    """A table of ratings in which these take the place of all that it had for their user and movie.

    `users` are counted among its users even if they have no row.
    """
    if not events and not users:
        return ratings
    added = as_table(events)[ratings.columns]
    ratings, codes = ratings.copy(deep=False), []
    for column, ids in zip(
        ("user_id", "movie_id"),
        [[*(user for user, _ in events), *users], [movie for _, movie in events]],
        strict=True,
    ):
        named = pd.Index(ids, dtype="string")
        ratings[column] = ratings[column].cat.add_categories(named.difference(ratings[column].cat.categories))
        codes.append(ratings[column].cat.categories.get_indexer(named[: len(events)]))
    width = len(ratings["movie_id"].cat.categories)
    user, movie = (ratings[column].cat.codes.to_numpy() for column in ("user_id", "movie_id"))
    theirs = np.flatnonzero(np.isin(user, codes[0]))
    kept = np.ones(len(ratings), bool)
    kept[theirs] = ~np.isin(
        user[theirs].astype(np.int64) * width + movie[theirs], codes[0] * width + codes[1]
    )
    return pd.concat([ratings[kept], added.astype(ratings.dtypes)], ignore_index=True)


def as_table(events: Events) -> pd.DataFrame:
    rows = [(*pair, *event.as_row()) for pair, own in events.items() for event in own]
    return pd.DataFrame(rows, columns=list(RATING_COLUMNS), dtype=object)


def events_in(ratings: pd.DataFrame) -> Events:
    events: Events = {}
    columns = (as_list(ratings[column]) for column in RATING_COLUMNS)
    for user, movie, *event in zip(*columns, strict=True):
        events.setdefault((user, movie), []).append(Event(*event))
    return events
