"""Small tables that name things already loaded: pairs to predict."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from loader.errors import NotFoundError
from loader.files import file_at
from loader.matching import TitleIndex
from loader.table import HEADINGS
from loader.typed import read_table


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
