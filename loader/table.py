"""A user's own tables: ratings, and optionally movies and credits, each recognised by its columns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from loader import credits, ratings, typed, values
from loader.catalogue import Source, assemble, described, listed, positions
from loader.cells import Table
from loader.dataset import MOVIES
from loader.errors import DataError
from loader.files import File
from loader.matching import TitleIndex
from loader.notes import Notes

HEADINGS: typed.Headings = {
    "user": [
        *("user id", "user", "uid", "username", "customer id", "customer", "member id", "member"),
        *("viewer id", "viewer", "reviewer id", "reviewer", "rater", "who"),
    ],
    "movie": ["movie", "film", "item"],  # an id or a title
    "rating": [
        *("your rating", "my rating", "user rating", "rating", "ratings", "stars", "star rating", "score"),
        *("liked", "like", "likes", "like dislike", "vote", "grade"),
    ],
    "timestamp": [
        *("timestamp", "rated at", "rated on", "date rated", "rating date", "datetime", "date", "time", "ts"),
        *("watched date", "date watched", "watched at", "created at", "when"),
    ],
    "movie_id": ["movie id", "film id", "item id", "iid", "mid"],
    "id": ["id"],
    "title": ["title", "movie title", "film title", "movie name", "film name", "primary title"],
    "name": ["name", "person", "person name"],  # of the user, the movie or the person, by the kind of table
    "year": ["year", "release year", "year released", "movie year", "released", "release date"],
    "imdb_id": ["imdb id", "tconst", "const"],
    "tmdb_id": ["tmdb id"],
    "genres": ["genres", "genre"],
    **credits.HEADINGS,
}
KEYS = ("movie_id", "movie", "id", "title", "imdb_id", "name")  # what may name a row's movie, best first
FACTS = ("year", "imdb_id", "tmdb_id", "genres", *credits.NAMED_BY_ROLE)


def read(
    name: str, parts: Sequence[File | pd.DataFrame], *, rated: bool, scale: float | None = None
) -> Source:
    """Read tables that belong together; their ratings too if `rated`."""
    notes = Notes()
    given, about = _sorted(name, _tables(parts, notes), rated, notes)

    # A table with both ids and titles goes first, as it says which movies the others' titles mean.
    about.sort(key=lambda table: (credits.is_list(table), _title_column(table) is None))
    keyed: list[tuple[Table, pd.Series[str]]] = []
    facts: list[pd.DataFrame] = []

    def include(table: Table, movie_ids: pd.Categorical[str], lists_movies: bool = True) -> None:
        ids = pd.Series(movie_ids, dtype="string")
        keyed.append((table, ids))
        if lists_movies:
            facts.append(_facts(table, ids))

    for table in about:
        ids = _movie_ids(table, facts)
        include(table, ids, lists_movies=given is None or not credits.is_list(table))
        if not credits.is_list(table):
            notes.count(
                len(ids) - len(ids.categories), f"Rows of {table.name} merged, as their movie repeats"
            )

    rating_rows = None
    if given is not None:
        ids = _movie_ids(given, facts)
        if not facts or _title_column(given) or given.first_of(*FACTS):
            first = ~pd.Series(ids.codes).duplicated().to_numpy()
            include(given.where(first), ids[first])
        users = given.ids(given.require("user", "name"))
        for kind, names in [("Users", users.categories), ("Movies", ids.categories)]:
            notes.count(names.str.lower().duplicated().sum(), f"{kind} kept apart by letter case alone")
        stars, seconds = ratings.as_stars(given, scale, notes), ratings.times(given)
        del given  # on ML-32M its text is over a gigabyte, which sorting needs
        pa.default_memory_pool().release_unused()
        rating_rows = ratings.latest(users, ids, stars, seconds, notes)

    actors, directors = credits.read(keyed, notes)
    return Source(assemble(name, notes, _movies(facts), rating_rows, _genres(keyed), actors, directors))


def among(files: Mapping[str, File]) -> list[File]:
    """The files of a folder that may be tables."""
    return [
        file
        for key, file in files.items()
        if len(files) == 1 or (file.suffix in typed.SUFFIXES and not key.startswith(("readme", "licen")))
    ]


def _tables(parts: Sequence[File | pd.DataFrame], notes: Notes) -> list[Table]:
    sheets = [sheet for part in parts for sheet in (typed.sheets(part) if isinstance(part, File) else [part])]
    tables, headless = [], []
    for sheet in sheets:
        try:
            tables.append(typed.read_table(sheet, HEADINGS))
        except typed.NoHeaderError as error:
            headless.append(error)
            notes.say(f"Not used: {error}")
    if headless and not tables:
        raise headless[0]
    return tables


def _sorted(name: str, tables: list[Table], rated: bool, notes: Notes) -> tuple[Table | None, list[Table]]:
    """The table of ratings, if one is wanted and there, and the tables about movies."""
    if not tables:
        raise DataError(f"{name} holds no MovieLens or HetRec files, and no table of user, movie and rating.")
    of_users = [table for table in tables if "user" in table]
    with_ratings = [table for table in tables if "rating" in table]
    candidates = [table for table in of_users if "rating" in table]
    if len(candidates) > 1 and rated:
        names = ", ".join(table.name for table in candidates)
        raise DataError(
            f"{name} holds several tables of ratings: {names}. Load one, or put them in one file."
        )
    # Failing a whole one, the nearest: reading it will say which column it lacks.
    given = next(iter(candidates or of_users or with_ratings), None) if rated else None
    if given is not None:
        given.require("user", "name")
        given.require("rating")

    about = []
    for table in tables:
        if table is given:
            continue
        if "user" not in table and table.first_of(*KEYS) and _has_facts(table):
            about.append(table)
        else:
            notes.say(f"Not used: {table.name}, as its columns are not those of movies or credits.")
    if given is None and not about:
        raise tables[0].error(-1, "a table of movies needs a movie column, and titles, genres or credits")
    return given, about


def _has_facts(table: Table) -> bool:
    return bool(table.first_of("title", *FACTS) or _title_column(table) or credits.is_list(table))


def _key_column(table: Table) -> str:
    if "rating" in table and table.first_of("user", "name") and table.first_of("movie_id", "movie", "title"):
        return table.require("movie_id", "movie", "title")  # among ratings, "id" numbers the rows
    if credits.is_list(table) or "user" in table:
        return table.first_of("movie_id", "movie", "title", "imdb_id") or table.require("movie")
    return table.require(*KEYS)


def _title_column(table: Table) -> str | None:
    """The column that gives titles to the ids in another."""
    key = table.first_of(*KEYS) and _key_column(table)
    names_people = credits.is_list(table) or ("rating" in table and "user" not in table)
    options = ("title", "movie") if names_people else ("title", "movie", "name")
    return table.first_of(*(column for column in options if column != key))


def _movie_ids(table: Table, facts: Sequence[pd.DataFrame]) -> pd.Categorical[str]:
    """Each row's movie: its id as typed, or the id that `facts` have for its title."""
    column = _key_column(table)
    ids = table.ids(column)
    if column in ("movie_id", "id", "imdb_id") or (column == "movie" and ids.categories.str.isdigit().all()):
        return ids

    # Titles, then. Films that share one are told apart by their years.
    years = values.years(table, "year").to_numpy(np.int64, na_value=0) if "year" in table else 0
    rows, pairs = pd.factorize(ids.codes.astype(np.int64) * 10_000 + years)
    titles, dated = ids.categories[pairs // 10_000], (pairs % 10_000).tolist()
    films = [
        f"{title} ({year})" if shared and year else title
        for title, year, shared in zip(titles, dated, titles.duplicated(keep=False), strict=True)
    ]
    if facts:
        known = _movies(facts).sort_values("movie_id")
        index = TitleIndex.build(known)
        for at in np.flatnonzero(positions(known, pd.Index(films)) < 0).tolist():
            if (movie := index.match(titles[at], dated[at] or None).movie) is not None:
                films[at] = index.ids[movie]
    return pd.Categorical(films).take(rows)


def _movies(facts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """A row for each movie, with the first thing that any table says of it."""
    movies = pd.concat(facts).groupby("movie_id", as_index=False, sort=False).first()
    movies = movies.reindex(columns=list(MOVIES))
    untitled = movies[movies["title"].isna()]
    from_ids = described(untitled["movie_id"], untitled["movie_id"]).set_axis(untitled.index)
    return movies.fillna({column: from_ids[column] for column in ("title", "year", "aliases")})


def _facts(table: Table, ids: pd.Series[str]) -> pd.DataFrame:
    column = _title_column(table)
    raw = table.text(column) if column else ids[:0]
    raw = raw[raw != ""]
    facts = described(ids[raw.index], raw).set_axis(raw.index).reindex(ids.index).assign(movie_id=ids)
    if "year" in table:
        facts["year"] = values.years(table, "year").fillna(facts["year"])
    if "imdb_id" in table:
        facts["imdb_id"] = values.imdb_ids(table, "imdb_id")
    if "tmdb_id" in table:
        facts["tmdb_id"] = values.whole_numbers(table, "tmdb_id").astype("string")
    return facts


def _genres(keyed: Sequence[tuple[Table, pd.Series[str]]]) -> pd.DataFrame | None:
    found = [listed(ids, table.text("genres"), "[|,;]", "genre") for table, ids in keyed if "genres" in table]
    return pd.concat(found, ignore_index=True) if found else None
