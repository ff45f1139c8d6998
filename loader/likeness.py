"""How two titles that are not equal may still name one film."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

from loader.titles import ARTICLES, terms, words

_BREAK = re.compile(r",? or[:,]? (?=\(|The |How )|[:;] | [-–—/] |[–—]|\.\.\. | \(|, (?=[Tt]he |or )")
_CREDIT = re.compile(r"(?:\S+ ){0,3}?(?:\S+(?:['’]s|s['’])|[Pp]resents?:?) ")
_NOISE = {*words(ARTICLES), "and", "3d", "movie", "film"}


class Likeness(Enum):
    """The value is the doubt that a report shows."""

    SMALL_WORDS = "small words differ"  # "Dolce Vita", "La Dolce Vita"
    PREFIX = "prefix differs"  # "Dracula", "Bram Stoker's Dracula"
    SUBTITLE = "subtitle differs"  # "Borat", "Borat: Cultural Learnings of America"
    SPELLING = "spelling differs"  # "Three Colours: Red", "Three Colors: Red"
    WORDING = "wording differs"  # "Star Wars: A New Hope", "Star Wars: Episode IV - A New Hope"
    RESEMBLANCE = "title is only similar"  # never enough to trust


@dataclass(frozen=True)
class Shape:
    """A title taken apart. All but `terms` and `numbers` are keys."""

    terms: tuple[str, ...]  # without noise
    key: str
    heads: frozenset[str]  # what is left without a subtitle
    tails: frozenset[str]  # what is left without a series' name or a credit
    numbers: frozenset[str]

    @staticmethod
    @lru_cache(maxsize=4096)
    def of(title: str) -> Shape:
        breaks = list(_BREAK.finditer(title))
        heads = [title[: cut.start()] for cut in breaks if not _is_sequel_mark(title[cut.end() :])]
        tails = [title[cut.end() :] for cut in breaks]
        # A lone word is too often another film: "Alien: Resurrection", "Charlie's Angels".
        tails = [tail for tail in tails if len(_terms(tail)) > 1]
        if credit := _CREDIT.match(title):
            rest = title[credit.end() :]
            tails += [rest] if credit[0].count(" ") > 1 or len(_terms(rest)) > 1 else []
        kept = _terms(title)
        return Shape(
            kept,
            "".join(kept),
            frozenset("".join(_terms(head)) for head in heads),
            frozenset("".join(_terms(tail)) for tail in tails),
            frozenset(re.findall(r"\d+", " ".join(kept))) - {"1"},  # a first part often has no number
        )


def _terms(title: str) -> tuple[str, ...]:
    every = terms(words(title))
    return tuple([term for term in every if term not in _NOISE] or every)


def _is_sequel_mark(subtitle: str) -> bool:
    kept = _terms(subtitle)
    return len(kept) == 1 and kept[0].isdigit() and kept[0] != "1"


def parts(title: str) -> list[str]:
    """The pieces of a title that a catalogue might give as the whole of it."""
    cuts = [*_BREAK.finditer(title), *filter(None, [_CREDIT.match(title)])]
    return [piece for cut in cuts for piece in (title[: cut.start()], title[cut.end() :]) if piece]


def likeness(one: str, other: str) -> Likeness | None:
    """The closest way in which two titles agree, if any.

    >>> likeness("Dracula", "Bram Stoker's Dracula").value, likeness("Rocky II", "Rocky III")
    ('prefix differs', None)
    """
    short, long = sorted((Shape.of(one), Shape.of(other)), key=lambda shape: len(shape.key))
    if short.key == long.key:
        return Likeness.SMALL_WORDS
    if short.key in long.tails:
        return Likeness.PREFIX
    if short.key in long.heads:
        return Likeness.SUBTITLE
    if short.numbers and long.numbers and short.numbers != long.numbers:
        return None
    same_numbers = short.numbers == long.numbers
    if same_numbers and _is_respelling(short.key, long.key):
        return Likeness.SPELLING
    if short.tails & long.tails and short.terms[0] == long.terms[0]:
        return Likeness.WORDING
    if set(short.terms) <= set(long.terms) and same_numbers:
        if len(short.terms) > 2 and 2 * len(short.terms) > len(long.terms):
            return Likeness.WORDING
        if len(short.terms) > 1:
            return Likeness.RESEMBLANCE
    return Likeness.RESEMBLANCE if short.heads & long.heads and same_numbers else None


def _is_respelling(one: str, other: str) -> bool:
    from rapidfuzz.distance import OSA

    allowed = min(len(one) // 8, 2)  # short titles differ by a letter on purpose: "Alien", "Aliens"
    return OSA.distance(one, other, score_cutoff=allowed) <= allowed
