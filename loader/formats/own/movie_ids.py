"""Ids for the movies of a user's tables, where the rows name them by title or by another site's id."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

import pandas as pd

from loader.core.entry import Entry, Identity
from loader.core.notes import some
from loader.tables import films
from loader.tables.cells import Table
from loader.titles import parsing
from loader.titles.identity import film_numbers
from loader.titles.matching import TitleIndex

Listed = Callable[[], Sequence[TitleIndex]]  # the movies that are stored, and those that other tables list


def holds_ids(table: Table, listed: Listed) -> bool:
    """Whether a "movie" column holds ids, given the movies that are listed.

    Titles that are spelled alike are one film, but "aB3" and "Ab3" are two ids. So words without spaces are
    taken for ids, unless they have years or some listed film has one for its title.
    """
    cells = table.distinct("movie")[0]
    if cells.str.fullmatch(r"\d+(\.0)?").all():
        return True
    if indexes := listed():
        unlisted = [cell for cell in cells if all(index.ids.find(cell) is None for index in indexes)]
        if not unlisted:
            return True
        if any(index.match(cell).movie is not None for cell in unlisted for index in indexes):
            return False
    return not cells.str.contains(r"\s|\(").any() and not ("year" in table and cells.str.istitle().any())


def of_rows(table: Table, listed: Listed, notes: list[str]) -> pd.Categorical[str]:
    """Each row's movie: its id as typed, the id of the `listed` movie that it names, or else its title."""
    key = table.require("movie", "movie_id", *films.KEYS)
    if key == "movie_id":
        return table.ids(key)
    firsts, rows = films.distinct(table)
    named = films.entries(firsts)
    ids = _own_ids(firsts.ids(key).tolist(), named, notes)
    indexes, doubted = listed(), []
    for at, film in enumerate(named if indexes else ()):
        for index in indexes:
            movie, _, doubt = index.match(film.title, film.year, film.imdb_id, film.tmdb_id)
            if movie is not None:
                ids[at] = index.ids[movie]
                doubted += [f"{film.label} as {index.label(movie)}"] if doubt else []
                break
        else:
            if key == "title" and any(index.ids.find(ids[at]) is not None for index in indexes):
                if not film.year:  # another film has the title for its id
                    cure = "name every row's movie by its id, or give this one a year"
                    raise firsts.error(at, f"{ids[at]!r} could be a title or a listed movie's id; {cure}")
                ids[at] = f"{film.title} ({film.year})"
    if doubted:
        notes.append(f"Taken with a doubt in {table.name}: {some(doubted)}.")
    return pd.Categorical(ids).take(rows)


def _own_ids(spellings: Sequence[str], named: Sequence[Entry], notes: list[str]) -> list[str]:
    """A film's first spelling is its id. Namesakes add their years, and then their other ids."""
    numbers = film_numbers(list(map(_identity, named)))
    ids: dict[int, str] = {}
    for number, spelling in zip(numbers, spellings, strict=True):
        ids.setdefault(number, spelling)
    pairs = zip(numbers, spellings, strict=True)
    if merged := [f"{spelling} as {ids[number]}" for number, spelling in pairs if spelling != ids[number]]:
        notes.append(f"Taken for another spelling of the same film: {some(merged)}.")
    for field, form in [("year", "{} ({})"), ("imdb_id", "{} tt{}"), ("tmdb_id", "{} TMDB {}")]:
        uses = Counter(ids.values())
        for number, name in ids.items():
            if uses[name] > 1 and (value := getattr(named[number], field)):
                ids[number] = form.format(name, value)
    return [ids[number] for number in numbers]


def _identity(film: Entry) -> Identity:
    title, year, brackets = parsing.parse(film.title)
    # What is in brackets may be all that tells two films apart: "Crash (Haggis)".
    return Identity(" ".join([title, *brackets]), film.year or year, film.imdb_id, film.tmdb_id)
