"""New events, films and credits for the data that is in use."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from loader.core.entry import Entry, Identity
from loader.core.errors import DataError, UsageError
from loader.core.messages import Command, Option
from loader.core.notes import folded
from loader.formats.own import records
from recommender.record import entry_for, with_new_matches
from recommender.rows import Rows
from recommender.services.data import Columns, downloads_folder
from recommender.services.home import Home
from recommender.store.batch import Batch, Tally

if TYPE_CHECKING:
    from loader.core.dataset import Dataset
    from loader.formats.own.parts import InParts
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
    min_votes: int | None = None,
    refresh: bool = False,
) -> Rows[Added]:
    """Add views, ratings, films and credits: all of them or none. Adding the same again changes nothing.

    A source is a table as `load` takes it, or a list of rows as dicts. The next list has it, with no `train`.
    A folder of parts is added a stretch of parts at a time.
    The name "imdb", or a folder of IMDb's files, adds its films that have `min_votes`, in several batches.
    """
    if not sources:
        raise UsageError("Give a table, or a list of rows, to add.")
    rows = [row for source in sources if isinstance(source, ROWS) for row in records.tidied(source)]
    files = [source for source in sources if not isinstance(source, ROWS)]
    if files or min_votes is not None or refresh:
        from loader.sources import is_imdb

        if any(map(is_imdb, files)):
            if len(sources) > 1 or scale or columns or encoding:
                raise UsageError("Add IMDb's files by themselves, without tables or the options for those.")
            return _add_imdb(home, str(files[0]), min_votes, refresh)
        if min_votes is not None or refresh:
            raise UsageError(
                Option("refresh", True) if refresh else Option("min_votes"), " is for IMDb's files."
            )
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
    if len(sources) == 1 and files:
        from loader.sources import in_parts

        if folder := in_parts(files[0], options, adding=True):
            return _add_parts(home, folder, options)
    return _added(*_add_tables(home, [*files, *records.frames(rows)], options))


def _add_parts(home: Home, folder: InParts, options: Options) -> Rows[Added]:
    tally, notes = Tally(), list(folder.notes)
    try:
        for tables in folder.readings():
            counts, own = _add_tables(home, tables, options, is_part=True)
            tally, notes = tally + counts, notes + own
    except DataError as error:
        raise DataError(
            error.message, " Earlier parts went in, and can be added again." * bool(tally)
        ) from error
    return _added(tally, folded(notes))


def _add_tables(
    home: Home, tables: list[Any], options: Options, *, is_part: bool = False
) -> tuple[Tally, list[str]]:
    """All or nothing, but for parts that are more than one batch."""
    from loader.formats.own.properties import typed
    from loader.join.adding import events_in, in_batches
    from loader.sources import read_more
    from recommender.news import news_in

    state, catalogue = home.catalogue()
    read = read_more(tables, options, catalogue.index)
    if (rows := len(read.ratings) + sum(map(len, read.links.values()))) > MOST_ROWS and not is_part:
        cure = "Add it as a folder of parts, or give all of the data to ", Command("load"), "."
        raise DataError(
            f"{read.name} has {rows:,} events and links; one batch takes {MOST_ROWS:,}.", cure=cure
        )
    notes = list(read.notes)
    news = news_in(read, catalogue, notes, from_ids=not state.attached)
    properties = typed(read.properties, home.store.columns()) if read.properties else {}
    films = news if len(news.movies) else None
    batch, tally = Batch({}, films, properties, partial(_entry, catalogue, read)), Tally(_counts(news))
    for rows_of_users in in_batches(read.ratings, MOST_ROWS):
        tally += home.store.add(replace(batch, events=events_in(rows_of_users)), state.load_id)
        batch = replace(batch, films=None, properties={})
    if films is not None or read.movies["title"].notna().any():
        notes += _match_waiting_rows(home)
    return tally, notes


def _add_imdb(home: Home, source: str, min_votes: int | None, refresh: bool) -> Rows[Added]:
    from loader.join.adding import in_parts, only_films
    from loader.join.imdb import with_imdb
    from loader.sources import imdb_among
    from recommender.news import news_in

    if min_votes is not None and min_votes < 1:
        raise UsageError(Option("min_votes"), " is 1 or more.")
    (state, catalogue), notes = home.catalogue(), list[str]()
    folder = imdb_among([source], downloads_folder(), notes, refresh=refresh, whole=True)
    assert folder
    ours = home.store.films()
    films = with_imdb(ours, folder, renaming=state.is_public, adding=True, min_votes=min_votes)
    notes += films.notes
    if state.attached:  # whose own films are never changed
        films = only_films(films, {*films.movies["movie_id"]} - {*ours.movies["movie_id"]})
    news = news_in(films, catalogue, [], from_ids=True)
    for part in in_parts(news, home.store.batch_rows):
        home.store.add(Batch(films=part), state.load_id)
    return _added(_counts(news), [*notes, *_match_waiting_rows(home)])


def _match_waiting_rows(home: Home) -> list[str]:
    """Asking for the catalogue also takes new films into the model, so that no list has to wait for that."""
    (state, catalogue), store, notes = home.catalogue(), home.store, []
    for person in store.people():
        old = store.entries(person) or []
        if found := len(set(with_new_matches(old, catalogue)) - set(old)):
            store.edit(person, state.load_id, partial(with_new_matches, catalogue=catalogue))
            notes.append(f"Rows of {person} that have found their film: {found:,}.")
    return notes


def _counts(news: Dataset) -> dict[str, int]:
    credits = sum(len(links) for kind, links in news.links.items() if kind.is_maker)
    return {"movies": len(news.movies), "credits": credits}


def _added(counts: Mapping[str, int], notes: list[str]) -> Rows[Added]:
    return Rows(
        Added, [Added(**counts)], notes if any(counts.values()) else [*notes, "Nothing in this was new."]
    )


def _entry(catalogue: Catalogue, read: Dataset | None, movie_id: str) -> Entry:
    if read is None or movie_id in catalogue:
        return entry_for(catalogue, catalogue.index.resolve(f"id:{movie_id}"))
    from loader.tables.values import as_list

    row = read.movies["movie_id"].searchsorted(movie_id)
    title, *more = (as_list(read.movies[field].array[row : row + 1])[0] for field in Identity._fields)
    return replace(Entry(title or f"id:{movie_id}", *more), movie_id=movie_id)
