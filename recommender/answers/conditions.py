"""A condition of `where`, on one of the films' own columns."""

from __future__ import annotations

import operator
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from loader.core.errors import UsageError
from loader.core.messages import Option
from loader.core.properties import flag

COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq}
_DATE = re.compile(r"\d{4}-\d\d")
_FORM = re.compile(r"([^<>=!]*[^<>=!\s])\s*(!=|<=|>=|==?|<|>)\s*([^\s<>=].*)", re.DOTALL)


@dataclass(frozen=True)
class Condition:
    """
    >>> Condition.parse("language = english|French").fits(["French", "German"])
    True
    >>> [Condition.parse("runtime<90").fits(value) for value in (89, "100", "unknown")]
    [True, False, False]
    """

    column: str
    comparison: str
    wanted: tuple[float | str, ...]  # any one will do
    negated: bool  # then it holds for every film that does not fit, with or without the property

    @classmethod
    def parse(cls, text: str) -> Condition:
        if not (found := _FORM.fullmatch(text.strip())):
            raise UsageError(Option("where"), f" looks like available=true or runtime<120; not {text!r}.")
        column, sign, value = found.groups()
        return cls(column, sign if sign in COMPARISONS else "=", tuple(_items(value)), sign == "!=")

    def fits(self, value: Any) -> bool:
        compare = COMPARISONS[self.comparison]
        if isinstance(value, str) and _DATE.match(value):  # beside a number, a date is its year
            value = [value, int(value[:4])]
        return any(
            type(item) is type(wanted) and compare(item, wanted)
            for item in _items(value)
            for wanted in self.wanted
        )


def _items(value: Any) -> list[float | str]:
    """Flags and numbers as numbers, however they are stored, and text without its case."""
    items = value if isinstance(value, list) else value.split("|") if isinstance(value, str) else [value]
    return [_comparable(item.strip()) if isinstance(item, str) else float(item) for item in items]


def _comparable(text: str) -> float | str:
    if (said := flag(text)) is not None:
        return float(said)
    with suppress(ValueError):
        return float(text) if text[-1:].isdigit() else text.casefold()  # "Infinity" is a word
    return text.casefold()
