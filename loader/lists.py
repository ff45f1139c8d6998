"""Small tables that name things already loaded: pairs to predict, and watchlists."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from loader import values
from loader.errors import DataError, NotFoundError
from loader.files import File, file_at, files_in
from loader.matching import TitleIndex
from loader.packed import Array
from loader.table import HEADINGS
from loader.typed import HEADER_WITHIN, read_table


def read_pairs(
    source: str | Path | pd.DataFrame, index: TitleIndex, is_user: Callable[[str], bool]
) -> list[tuple[str, int]]:
    """Each row's user and movie. A movie is an id or, in a column not headed as ids, also a title."""
    table = read_table(
        source if isinstance(source, pd.DataFrame) else file_at(Path(source).expanduser()), HEADINGS
    )
    column = table.require("movie_id", "movie", "title")
    users, names = table.ids(table.require("user")), table.ids(column)

    def find(name: str) -> int:
        movie = None if column == "title" else index.ids.find(name)
        try:
            return index.resolve(f"id:{name}" if column == "movie_id" else name) if movie is None else movie
        except NotFoundError as error:
            raise table.error(list(names).index(name), str(error).removesuffix(".")) from None

    known = users.categories.map(is_user).to_numpy(bool)
    table.refuse("user", ~known[users.codes], "there is no user {}")
    movies = list(map(find, names.categories))
    return [(user, movies[code]) for user, code in zip(users, names.codes.tolist(), strict=True)]


def read_watchlist(source: str | Path | pd.DataFrame, index: TitleIndex, notes: list[str]) -> Array:
    """The movies in a table of films, a Letterboxd export's watchlist, or a plain list of titles."""
    named = source if isinstance(source, pd.DataFrame) else _watchlist_file(Path(source).expanduser())
    if isinstance(named, File) and _is_plain(named):
        names = [line.strip() for line in named.text().splitlines() if line.strip()]
        movies = [_by_name(index, name) for name in names]
    else:
        table = read_table(named, HEADINGS)
        column = table.require("title", "name", "movie", "movie_id", "imdb_id", "id")
        names = table.text(column).tolist()
        if column in ("movie_id", "id"):
            movies = list(map(index.ids.find, names))
        else:
            years = values.years(table, "year").fillna(0).tolist() if "year" in table else [0] * len(names)
            rows = zip(names, years, table.text("imdb_id"), strict=True)
            movies = [
                index.match(name, year, imdb_id).movie if year or imdb_id else _by_name(index, name)
                for name, year, imdb_id in rows
            ]
    if missing := [name for name, movie in zip(names, movies, strict=True) if movie is None]:
        notes.append(
            f"Of the watchlist, {len(missing):,} matched no one film, such as {'; '.join(missing[:3])}."
        )
    return np.array([movie for movie in movies if movie is not None], int)


def _watchlist_file(path: Path) -> File:
    files = files_in(path)
    if len(files) != 1 and "watchlist.csv" not in files:
        raise DataError(f"{path} has no watchlist.csv.")
    return files.get("watchlist.csv") or next(iter(files.values()))


def _is_plain(file: File) -> bool:
    """Whether no line near the top has a cell that heads a column of films."""
    if file.suffix in (".xlsx", ".parquet"):
        return False
    cells = re.split(r"[,;\t|\r\n]", "\n".join(file.text().splitlines()[:HEADER_WITHIN]))
    columns = ("title", "name", "movie", "movie_id", "imdb_id", "id")
    headings = {heading.replace(" ", "") for column in columns for heading in HEADINGS[column]}
    return headings.isdisjoint(re.sub(r"[\W_]", "", cell.casefold()) for cell in cells)


def _by_name(index: TitleIndex, name: str) -> int | None:
    try:
        return index.resolve(name)
    except NotFoundError:
        return index.match(name).movie
