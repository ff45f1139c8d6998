"""HetRec 2011: MovieLens's ratings, genres and tags, with credits and countries from other sites."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from loader.core.errors import DataError
from loader.core.schema import ACTOR, COUNTRY, DIRECTOR, GENRE, TAG
from loader.formats import facts, tags
from loader.formats.assemble import Source, assemble
from loader.tables import dates, ratings, values
from loader.tables.cells import Table, split
from loader.tables.files import File
from loader.titles import parsing

TIMED, DATED = "user_ratedmovies-timestamps.dat", "user_ratedmovies.dat"  # the same ratings, twice
OWN_FILES = {TIMED, DATED, "movie_actors.dat", "movie_directors.dat", "movie_genres.dat"}
DATE_PARTS = ("year", "month", "day", "hour", "minute", "second")


@dataclass(frozen=True)
class HetRec(Source):
    pages: pd.DataFrame = field(kw_only=True)  # on Rotten Tomatoes, where each movie's credits are from


def recognises(files: Mapping[str, File]) -> bool:
    return bool(files.keys() & OWN_FILES)


def read(name: str, files: Mapping[str, File], *, rated: bool) -> Source:
    """Read HetRec as it is, wrong films and all; its ratings too if `rated`."""

    def needed(file: str) -> File:
        if file not in files:
            raise DataError(f"{name} lacks HetRec's {file}. Load the whole folder or zip.")
        return files[file]

    notes: list[str] = []
    movies = _movies(needed("movies.dat"))
    genres = _table(needed("movie_genres.dat"), movie="movieID", genre="genre")
    cast = _table(
        needed("movie_actors.dat"), movie="movieID", person="actorID", name="actorName", billing="ranking"
    )
    crew = _table(needed("movie_directors.dat"), movie="movieID", person="directorID", name="directorName")
    links = {
        GENRE: pd.DataFrame({"movie_id": genres.text("movie"), "genre": genres.text("genre")}),
        ACTOR: _credits(cast).assign(billing=values.whole_numbers(cast, "billing")),
        DIRECTOR: _credits(crew),
    }
    if file := files.get("movie_countries.dat"):
        rows = _table(file, movie="movieID", country="country")
        links[COUNTRY] = facts.countries(rows.text("movie"), rows.text("country"))
    if files.keys() >= {"movie_tags.dat", "tags.dat"}:
        links[TAG] = _tags(files["movie_tags.dat"], files["tags.dat"], notes)
    given = _ratings(files, notes) if rated and files.keys() & {TIMED, DATED} else None
    dataset = assemble(name, notes, movies, given, links)
    return HetRec(dataset, movielens_ids=True, doubtful=True, pages=_pages(needed("movies.dat")))


def _table(file: File, /, **headings: str) -> Table:
    utf8 = file.text("latin-1").encode()
    header = utf8[:1000].partition(b"\n")[0].decode(errors="replace").split()
    for heading in headings.values():
        if heading not in header:
            raise DataError(f"{file.name}, line 1: there is no {heading} column.")
    positions = {column: header.index(heading) for column, heading in headings.items()}
    return split(file.name, utf8, "\t", header, positions, skip=1).only(*headings)


def _movies(file: File) -> pd.DataFrame:
    rows = _table(file, movie="id", title="title", spanish="spanishTitle", year="year", imdb="imdbID")
    names = [
        _names(*pair) for pair in zip(rows.ids("title").tolist(), rows.text("spanish").tolist(), strict=True)
    ]
    return pd.DataFrame(
        {
            "movie_id": pd.Series(rows.ids("movie"), dtype="string"),
            "title": [title for title, *_ in names],
            "year": values.years(rows, "year"),
            "imdb_id": values.imdb_ids(rows, "imdb"),
            "aliases": [aliases for _, *aliases in names],
        }
    )


def _pages(file: File) -> pd.DataFrame:
    """A copy without these columns has nothing to doubt its credits by."""
    rows = _table(file, movie="id")
    if {"rtID", "rtAllCriticsNumReviews"} <= set(rows.header):
        rows = _table(file, movie="id", page="rtID", reviews="rtAllCriticsNumReviews")
    reviews = np.nan_to_num(values.numbers(rows, "reviews")) if "reviews" in rows else 0
    pages = pd.DataFrame({"page": rows.text("page"), "reviews": reviews}).set_index(rows.text("movie"))
    return pages[~pages.index.duplicated()]


def _names(title: str, spanish: str) -> list[str]:
    """A film's title, then its others. The Spanish one is often the English title of a foreign film."""
    parsed = [parsing.parse(raw) for raw in dict.fromkeys([title, spanish]) if raw not in ("", r"\N")]
    return list(dict.fromkeys(name for each in parsed for name in (each.title, *each.aliases))) or [title]


def _credits(rows: Table) -> pd.DataFrame:
    ids, names = rows.text("person"), rows.text("name")
    rows.refuse("person", ids == "", "the person's id is empty")
    names = names.mask(names.isin(["", r"\N"]), ids)
    return pd.DataFrame({"movie_id": rows.text("movie"), "person_id": ids, "name": names})


def _tags(uses: File, names: File, notes: list[str]) -> pd.DataFrame:
    rows = _table(uses, movie="movieID", tag="tagID", weight="tagWeight")
    named = _table(names, id="id", name="value")
    texts = rows.text("tag").map(dict(zip(named.text("id"), named.text("name"), strict=True))).fillna("")
    given = tags.typed_by_users(rows.text("movie"), texts, notes, values.whole_numbers(rows, "weight"))
    return tags.merged(given, notes)


def _ratings(files: Mapping[str, File], notes: list[str]) -> pd.DataFrame:
    headings = {"user": "userID", "movie": "movieID", "rating": "rating"}
    if TIMED in files:
        rows = _table(files[TIMED], **headings, timestamp="timestamp")
        seconds = dates.read(rows, notes)
    else:
        rows = _table(files[DATED], **headings, **{part: f"date_{part}" for part in DATE_PARTS})
        seconds = _seconds(rows)
    return ratings.latest(rows.ids("user"), rows.ids("movie"), ratings.stars(rows), seconds, notes)


def _seconds(rows: Table) -> pd.arrays.IntegerArray:
    parts = pd.DataFrame({part: values.numbers(rows, part) for part in DATE_PARTS}).dropna()
    days = pd.to_datetime(parts, errors="coerce", utc=True)
    if days.isna().any():
        raise rows.error(parts.index[days.isna()][0], "there is no such date")
    seconds = np.full(len(rows), np.nan)
    seconds[parts.index] = values.since_1970(days)
    return values.integers(seconds)
