"""A condition of `where`, on one of the films' own columns or on a fact."""

from __future__ import annotations

import operator
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from loader.core.errors import UsageError
from loader.core.facts import country_name, fact_headed, language_name
from loader.core.messages import Option
from loader.core.notes import note_count
from loader.core.packed import Array
from loader.core.properties import flag
from loader.core.schema import COUNTRY, FACT_COLUMNS, TAG
from recommender.models.facts import Labels
from recommender.models.graph import Graph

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

    def among_facts(self, graph: Graph, notes: list[str]) -> Array | None:
        """Marks the movies that fit, if the column is a fact that some have."""
        fact, _ = fact_headed(self.column) or ("", 0)
        if spelling := {"language": language_name, "countries": country_name}.get(fact):
            # "no" is read as a flag, but here it is Norway's code.
            names = ["no" if each == 0 else str(each) for each in self.wanted]
            self = replace(self, wanted=tuple(spelling(name).casefold() for name in names))
        unjudged = f"Films {'let through' if self.negated else 'left out'}, as nothing gives their {fact}"
        if (kind := {TAG.table: TAG, COUNTRY.table: COUNTRY}.get(fact)) and graph.has_any(kind).any():
            note_count(notes, (~graph.has_any(kind)).sum(), unjudged)
            span, marks = graph.span(kind), np.zeros(len(graph.links), bool)
            entities = [entity for entity in range(span.start, span.stop) if self.fits(graph.names[entity])]
            marks[graph.films.gather(np.array(entities, int))] = True
            return marks
        if fact not in FACT_COLUMNS or not (known := graph.facts.known(fact)).any():
            return None
        note_count(notes, (~known).sum(), unjudged)
        column = getattr(graph.facts, fact)
        labels = column if isinstance(column, Labels) else Labels.of(list(map(str, column)))
        return np.asarray(labels.marks(list(map(self.fits, labels.names))) & known)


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
