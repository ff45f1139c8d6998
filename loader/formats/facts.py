"""Runtimes, languages, countries and the like, from text as sources spell it."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from loader.core.facts import country_name, language_name, minutes
from loader.core.schema import FACT_COLUMNS
from loader.formats.assemble import listed
from loader.tables import values

LONGEST_FILM = 60_000  # minutes
LONGEST_NAME = 100
SEPARATORS = "[|,;/]"
QUOTED = r"""(["'])(.*?)\1(?= ?[,}\]])"""
ISO_SUFFIX = (
    r", ?[\w' ]*(Republic|State|States|Province) of( China| the)?(?= *($|[|,;]))"  # "Korea, Republic of"
)


def parsed(fact: str, text: pd.Series[str], heading: str = "") -> pd.Series:
    """A column of `FACT_COLUMNS`, with NA for a cell that is empty or makes no sense."""
    text = text.astype("string").fillna("").str.replace(r"\s+", " ", regex=True).str.strip()
    text = text.mask(values.is_missing(text), "")
    found: pd.Series
    if fact == "runtime":
        found = _runtimes(text, heading)
    elif fact == "votes":
        found = _positive(text.str.replace(r"[,. '’](?=\d{3}(\D|$))", "", regex=True)).round()
    elif fact == "average":
        found = _positive(text.str.replace(r" ?(/ ?\d+|%)$", "", regex=True))
    else:
        found = (_each(unbracketed(text), _languages) if fact == "language" else text).replace("", None)
    return found.astype(pd.api.types.pandas_dtype(FACT_COLUMNS[fact]))


def countries(ids: pd.Series[str], lists: pd.Series[str]) -> pd.DataFrame:
    lists = unbracketed(lists).str.replace("Korea, Democratic People's Republic of", "North Korea")
    links = listed(ids, lists.str.replace(re.compile(ISO_SUFFIX), "", regex=True), SEPARATORS, "country")
    links = links[links["country"].str.len() <= LONGEST_NAME]
    return links.assign(country=_each(links["country"], country_name)).drop_duplicates()


def unbracketed(lists: pd.Series[str]) -> pd.Series[str]:
    """Lists that a program saved as its own text, with bars between their items. Of objects, the names.

    >>> unbracketed(pd.Series(["['France', 'Italy']", "[{'id': 9, 'name': 'toy'}]", "A, B"])).tolist()
    ['France|Italy|', 'toy|', 'A, B']
    """
    if not (saved := lists.str.match(r"""\[(\{|["']|\]$)""")).any():
        return lists
    return lists.mask(saved, lists[saved].map(lambda text: "".join(f"{item}|" for item in _items(text))))


def _items(text: str) -> list[str]:
    """A language's code is taken before its name, which TMDB gives in that language."""
    for key in ("iso_639_1", "name") if text.startswith("[{") else ():
        if found := re.findall(rf"""{key}["']: ?{QUOTED}""", text):
            return [item for _, item in found]
    return [] if text.startswith("[{") else [item for _, item in re.findall(QUOTED, text)]


def _runtimes(text: pd.Series[str], heading: str) -> pd.Series[float]:
    """Bare numbers are minutes, unless the heading or their size shows another unit."""
    found = _each(text, minutes).astype(float)
    bare = text.str.fullmatch(r"[\d.,]+").to_numpy(bool)
    typical = found.where(bare & (found > 0)).median()
    if re.search(r"(?i)hour|hrs|[\W_]h\W*$", heading):
        found *= np.where(bare, 60, 1)
    elif typical > 1000 or re.search("(?i)sec", heading):
        found /= np.where(bare, 60_000 if typical > LONGEST_FILM else 60, 1)
    return np.ceil(found.round(1)).where((found > 0) & (found <= LONGEST_FILM))  # type: ignore[no-any-return, attr-defined]


def _positive(text: pd.Series[str]) -> pd.Series[float]:
    """Sources write 0 for "none yet"."""
    numbers = pd.Series(values.floats(text), text.index)
    return numbers.where((numbers > 0) & (numbers < 1e15))


def _languages(text: str) -> str:
    names = (name.strip() for name in re.split(SEPARATORS, text))
    return "|".join(dict.fromkeys(language_name(name) for name in names if name))


def _each(text: pd.Series[str], convert: Callable[[str], object]) -> pd.Series:
    return text.map({cell: convert(cell) for cell in text.unique()})
