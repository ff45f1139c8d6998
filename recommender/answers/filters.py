"""Each filter marks the movies that it allows. It may add notes on how it read its value."""

import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from loader.core.errors import NotFoundError, UsageError
from loader.core.facts import language_name, minutes
from loader.core.messages import Command, Option
from loader.core.notes import note_count
from loader.core.packed import Array
from loader.core.properties import column_key
from loader.core.schema import COUNTRY, GENRE
from recommender.answers.arguments import as_texts, resolve_and_note
from recommender.catalogue import Catalogue
from recommender.entities import nearest_names

Filter = Callable[[Catalogue, Any, list[str]], Array]

_YEARS = re.compile(r"(?P<decade>\d{3}0)'?s|(?P<year>\d{4})|(?P<first>\d{4})? ?[-–—] ?(?P<last>\d{4})?")


def genre(catalogue: Catalogue, names: list[str], notes: list[str]) -> Array:
    _count_unjudged(catalogue.graph.has_any(GENRE), "genre", notes)
    return _in_all([_in_either(catalogue, catalogue.entities.films_of_genre, name) for name in names])


def not_genre(catalogue: Catalogue, names: list[str], notes: list[str]) -> Array:
    note_count(
        notes, (~catalogue.graph.has_any(GENRE)).sum(), "Films let through, as their genre is not known"
    )
    return ~_in_either(catalogue, catalogue.entities.films_of_genre, "|".join(names))


def country(catalogue: Catalogue, names: list[str], notes: list[str]) -> Array:
    allowed = _in_either(catalogue, catalogue.entities.films_of_country, "|".join(names))
    _count_unjudged(catalogue.graph.has_any(COUNTRY), "country", notes)
    return allowed


def language(catalogue: Catalogue, names: list[str], notes: list[str]) -> Array:
    """By the main one, as some sources list every language that is heard."""
    languages = catalogue.graph.facts.language.main()
    known = {column_key(name): code for code, name in enumerate(languages.names) if name}
    _require(catalogue, "language", notes)

    def films(name: str) -> Array:
        if (key := column_key(name)) not in known and (key := column_key(language_name(name))) not in known:
            candidates = nearest_names(name, list(filter(None, languages.names)))
            raise NotFoundError(
                f"No film is in {name!r}.", cure="The nearest are:", candidates=candidates, given=name
            )
        return np.flatnonzero(languages.codes == known[key])

    return _in_either(catalogue, films, "|".join(names))


def runtime(catalogue: Catalogue, span: str | int | tuple[int, int], notes: list[str]) -> Array:
    (least, most), runtimes = _least_and_most(span), catalogue.graph.facts.runtime
    _require(catalogue, "runtime", notes)
    return catalogue.marks(np.flatnonzero((runtimes >= least) & (runtimes <= most)))


def person(catalogue: Catalogue, names: list[str], notes: list[str]) -> Array:
    allowed = _in_all([catalogue.marks(catalogue.entities.films_of_maker(name, notes)) for name in names])
    notes.extend(catalogue.credits_notes)
    return allowed


def years(catalogue: Catalogue, span: str | int | tuple[int, int], notes: list[str]) -> Array:
    first, last = _first_and_last(span)
    _count_unjudged(catalogue.index.years > 0, "year", notes)
    return catalogue.marks(np.flatnonzero((catalogue.index.years >= first) & (catalogue.index.years <= last)))


def among(catalogue: Catalogue, watchlist: Any, notes: list[str]) -> Array:
    if isinstance(watchlist, str | Path) or hasattr(watchlist, "columns"):  # a frame, told without pandas
        from loader.formats.lists import read_watchlist

        return catalogue.marks(read_watchlist(watchlist, catalogue.index, notes))
    return _named(catalogue, as_texts(watchlist), "Among", notes)


def skip(catalogue: Catalogue, names: list[str], notes: list[str]) -> Array:
    return ~_named(catalogue, names, "Left out", notes)


def _named(catalogue: Catalogue, names: list[str], role: str, notes: list[str]) -> Array:
    """Only titles are noted: a program may pass a thousand ids, and those leave no doubt."""
    index = catalogue.index
    by_title = resolve_and_note(index, [name for name in names if not index.is_id(name)], role, notes)
    return catalogue.marks(np.array([*by_title, *map(index.resolve, filter(index.is_id, names))], int))


def _require(catalogue: Catalogue, fact: str, notes: list[str]) -> None:
    if not (known := catalogue.graph.facts.known(fact)).any():
        source = "IMDb's files" if fact == "runtime" else f"a table of movies that has a {fact} column"
        raise NotFoundError(f"The data has no film's {fact}.", cure=["Give ", Command("add"), f" {source}."])
    _count_unjudged(known, fact, notes)


def _count_unjudged(known: Array, fact: str, notes: list[str]) -> None:
    note_count(notes, len(known) - np.count_nonzero(known), f"Films left out, as their {fact} is not known")


def _in_either(catalogue: Catalogue, films_of: Callable[[str], Array], names: str) -> Array:
    """`names` has bars between them."""
    listed = [name.strip() for name in names.split("|") if name.strip()] or [names]
    return catalogue.marks(np.concatenate(list(map(films_of, listed))))


def _in_all(marks: list[Array]) -> Array:
    return np.asarray(np.all(marks, axis=0))


def _first_and_last(span: str | int | tuple[int, int]) -> tuple[int, int]:
    """
    >>> [_first_and_last(span) for span in ("1990-1999", "1990s", 1995, "2000-")]
    [(1990, 1999), (1990, 1999), (1995, 1995), (2000, 9999)]
    """
    text = "-".join(map(str, span)) if isinstance(span, tuple | list) else str(span).strip()
    if found := _YEARS.fullmatch(text):
        first = int(found["decade"] or found["year"] or found["first"] or 1)
        last = first + 9 if found["decade"] else int(found["year"] or found["last"] or 9999)
        if first <= last:
            return first, last
    raise UsageError(Option("years"), f" looks like 1990-1999, 1990s, 1995, 2000- or -1970; not {text!r}.")


def _least_and_most(span: str | int | tuple[int, int]) -> tuple[float, float]:
    """One number is the most.

    >>> [_least_and_most(span) for span in ("90-120", "-2h", 100, "2-3h", "150-")]
    [(90.0, 120.0), (1, 120.0), (1, 100.0), (120.0, 180.0), (150.0, inf)]
    """
    text = "-".join(map(str, span)) if isinstance(span, tuple | list) else str(span).strip()
    *first, last = (part.strip() for part in re.split("[-–—]", text, maxsplit=1))
    least, most = minutes(first[0]) if any(first) else 1, minutes(last) if last else math.inf
    if (
        least
        and least < 10
        and "h" in last.lower()
        and any(first)
        and not re.search("[a-z]", first[0].lower())
    ):
        least *= 60  # "2-3h"
    if least is None or most is None or least > most or not (any(first) or last):
        raise UsageError(Option("runtime"), f" is in minutes, as in -120, 90-120 or 150-; not {text!r}.")
    return max(least, 1), most
