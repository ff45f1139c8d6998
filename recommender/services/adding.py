"""New events, films and credits for the data that is in use."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from loader.core.entry import Entry, Identity
from loader.core.errors import DataError, UsageError
from loader.core.messages import Command
from loader.formats.own import records
from recommender.record import entry_for
from recommender.rows import Rows
from recommender.services.data import Columns
from recommender.services.home import Home
from recommender.store.batch import Batch

if TYPE_CHECKING:
    from loader.core.dataset import Dataset
    from loader.tables.files import File, Location
    from loader.tables.options import Options
    from recommender.catalogue import Catalogue

ROWS = (list, tuple, Mapping)
MOST_ROWS = 500_000  # a batch is one transaction, which Neo4j holds in its heap


@dataclass(frozen=True)
class Added:
    """How many were new, or changed."""

    views: int = 0
    ratings: int = 0
    users: int = 0
    movies: int = 0
    credits: int = 0
    properties: int = 0


def add(
    home: Home,
    *sources: Location | File | records.Records,
    scale: float | None = None,
    columns: Columns = None,
    encoding: str | None = None,
) -> Rows[Added]:
    """Add views, ratings, films and credits: all of them or none. Adding the same again changes nothing.

    A source is a table as `load` takes it, or a list of rows as dicts. The next list has it, with no `train`.
    """
    if not sources:
        raise UsageError("Give a table, or a list of rows, to add.")
    rows = [row for source in sources if isinstance(source, ROWS) for row in records.tidied(source)]
    files = [source for source in sources if not isinstance(source, ROWS)]
    state, catalogue = home.catalogue(None if files else {str(row.get("movie_id")) for row in rows})
    # A program's 1 is a star. In a file that has nothing else it may be a like, which reading asks about.
    usual_scale = state.scale or (None if files else 5)
    if not (files or columns) and len(rows) <= MOST_ROWS:
        in_stars = (scale or usual_scale) == 5 or not any("rating" in row for row in rows)
        if in_stars and (events := records.plain_events(rows, catalogue.__contains__)) is not None:
            return _added(
                home.store.add(Batch(events, entry_for=partial(_entry, catalogue, None)), state.load_id), []
            )

    from loader.tables.options import Options

    options = Options(scale, columns, encoding, usual_scale)
    return _add_tables(home, [*files, *records.frames(rows)], options)


def _add_tables(home: Home, tables: list[Any], options: Options) -> Rows[Added]:
    from loader.formats.own.properties import typed
    from loader.join.adding import events_in
    from loader.sources import read_more
    from recommender.news import news_in

    state, catalogue = home.catalogue()
    read = read_more(tables, options, catalogue.index)
    if (rows := len(read.ratings) + sum(map(len, read.links.values()))) > MOST_ROWS:
        cure = "Add it in parts, or give all of the data to ", Command("load"), "."
        raise DataError(
            f"{read.name} has {rows:,} events and links; one batch takes {MOST_ROWS:,}.", cure=cure
        )
    notes = list(read.notes)
    news = news_in(read, catalogue, notes, from_ids=not state.attached)
    properties = typed(read.properties, home.store.columns()) if read.properties else {}
    films = news if len(news.movies) else None
    batch = Batch(events_in(read.ratings), films, properties, partial(_entry, catalogue, read))
    tally = home.store.add(batch, state.load_id)
    if films is not None:
        home.catalogue()  # takes the films into the model now, so that no list has to wait for that
    credits = sum(len(links) for kind, links in news.links.items() if kind.is_maker)
    return _added({**tally, "movies": len(news.movies), "credits": credits}, notes)


def _added(counts: Mapping[str, int], notes: list[str]) -> Rows[Added]:
    return Rows(
        Added, [Added(**counts)], notes if any(counts.values()) else [*notes, "Nothing in this was new."]
    )


def _entry(catalogue: Catalogue, read: Dataset | None, movie_id: str) -> Entry:
    if read is None or movie_id in catalogue:
        return entry_for(catalogue, catalogue.index.resolve(f"id:{movie_id}"))
    from loader.tables.values import as_list

    title, *more = as_list(
        read.movies.loc[read.movies["movie_id"].searchsorted(movie_id), list(Identity._fields)]
    )
    return replace(Entry(title or f"id:{movie_id}", *more), movie_id=movie_id)
