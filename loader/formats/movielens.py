"""MovieLens, in its three layouts: 100K; 1M and 10M; and CSV, from latest-small to 32M."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from loader.core.errors import DataError, UsageError
from loader.core.messages import Option
from loader.core.schema import GENRE, TAG
from loader.formats import tags
from loader.formats.assemble import Source, assemble, described, listed
from loader.formats.own import tables
from loader.tables import dates, ratings
from loader.tables.cells import Table, split
from loader.tables.files import File
from loader.tables.options import Options
from loader.tables.reader import describe

RATING_FIELDS = ("user", "movie", "rating", "timestamp")
GENRES_100K = (  # noqa: SIM905
    "unknown Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy Film-Noir Horror "
    "Musical Mystery Romance Sci-Fi Thriller War Western"
).split()
UNUSED = ("genome-scores.csv", "genome-tags.csv", "checksums.txt")
TAG_LINE = re.compile(r"^\d+(::|;)(\d+)\1(.*)\1\d+\r?$", re.MULTILINE)
UNIT_SEPARATOR = b"\x1f"  # stands in for "::", as Arrow splits on one character


def recognises(files: Mapping[str, File]) -> bool:
    return is_original(files) or {"movies.csv", "links.csv"} <= files.keys()


def is_original(files: Mapping[str, File]) -> bool:
    """Whether the files are in one of the layouts from before CSV, which nobody else uses."""
    return bool(files.keys() & {"u.data", "u.item", "ratings.dat", "movies.dat"})


def read(name: str, files: Mapping[str, File], *, rated: bool, options: Options) -> Source:
    """Read a MovieLens folder; its ratings too if `rated`."""
    if options.names and is_original(files):
        raise UsageError(Option("columns"), f" is for a table of your own; {name} has MovieLens's layout.")
    if files.keys() & {"u.data", "u.item"}:
        return _read_100k(name, files, rated, options.scale)
    if is_original(files):
        return _read_dat(name, files, rated, options.scale)
    # The CSV layout is one that people also keep their own tables in, and is read as those are.
    unused = UNUSED if rated else (*UNUSED, "ratings.csv")
    used = {key: file for key, file in files.items() if key not in unused}
    return replace(
        tables.read(name, tables.tables_among(used), rated=rated, options=options), movielens_ids=True
    )


def _read_100k(name: str, files: Mapping[str, File], rated: bool, scale: float | None) -> Source:
    notes: list[str] = []
    file = _beside(files, "u.item", "u.data")
    fields = ("movie", "title", "released", "on video", "address", *GENRES_100K)
    items = _fields(file.name, file.text(file.encoding or "latin-1").encode(), "|", fields)
    ids = pd.Series(items.ids("movie"), dtype="string")
    genres = pd.concat(
        pd.DataFrame({"movie_id": ids[items.text(genre) == "1"], "genre": genre}) for genre in GENRES_100K
    )
    given = _ratings(files["u.data"], "\t", scale, notes) if rated and "u.data" in files else None
    movies = described(ids, items.ids("title"))
    return Source(assemble(name, notes, movies, given, {GENRE: genres.reset_index(drop=True)}))


def _read_dat(name: str, files: Mapping[str, File], rated: bool, scale: float | None) -> Source:
    notes: list[str] = []
    file = _beside(files, "movies.dat", "ratings.dat")
    # ML-1M is in Latin-1 and ML-10M in UTF-8, with nothing else to tell them apart.
    items = _fields(file.name, file.text().encode(), "::", ("movie", "title", "genres"))
    ids = pd.Series(items.ids("movie"), dtype="string")
    genres = listed(ids, items.text("genres"), r"\|", "genre")
    given = _ratings(files["ratings.dat"], "::", scale, notes) if rated and "ratings.dat" in files else None
    movies = described(ids, items.ids("title"))
    links = {GENRE: genres} | ({TAG: _tags(files["tags.dat"], notes)} if "tags.dat" in files else {})
    return Source(assemble(name, notes, movies, given, links), movielens_ids=True)


def _tags(file: File, notes: list[str]) -> pd.DataFrame:
    """A tag may hold the separator, so the fields are counted from both ends of the line."""
    rows = pd.DataFrame(TAG_LINE.findall(file.text()), columns=["between", "movie", "tag"], dtype="string")
    return tags.merged(tags.typed_by_users(rows["movie"], rows["tag"], notes), notes)


def _beside(files: Mapping[str, File], wanted: str, present: str) -> File:
    if wanted not in files:
        raise DataError(f"{files[present].name} needs {wanted}. Load the folder or zip that holds both.")
    return files[wanted]


def _ratings(file: File, separator: str, scale: float | None, notes: list[str]) -> pd.DataFrame:
    utf8 = file.text("latin-1").encode()
    timed = utf8[:200].lstrip().partition(b"\n")[0].count(separator.encode()) > 2  # some copies are not
    rows = _fields(file.name, utf8, separator, RATING_FIELDS if timed else RATING_FIELDS[:3])
    stars, read_as, _ = ratings.read(rows, scale, notes)
    notes.append(describe(rows, read_as))
    return ratings.latest(rows.ids("user"), rows.ids("movie"), stars, dates.read(rows, notes), notes)


def _fields(name: str, utf8: bytes, separator: str, fields: Sequence[str]) -> Table:
    if separator == "::":
        utf8, separator = utf8.replace(b"::", UNIT_SEPARATOR), UNIT_SEPARATOR.decode()
    positions = {field: position for position, field in enumerate(fields)}
    return split(name, utf8, separator, fields, positions).only(*fields)
