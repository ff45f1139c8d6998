"""Finds genres, countries, tags and people by name. Case, accents and punctuation don't count."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from loader.core.errors import Candidate, NotFoundError
from loader.core.facts import country_name
from loader.core.messages import Command, Option
from loader.core.packed import Array, starts_of
from loader.core.schema import AFFINE_KINDS, COUNTRY, TAG, Kind
from loader.titles.parsing import words
from recommender.models.graph import Graph

LONGEST_NAME = 8  # words; each may be tried in first place
SHORTEST = 2  # letters in a search; fewer would fit thousands
DOMINANT = 5  # times the films of any other bearer, for a surname to mean one. Most stars have relatives.


class EntityIndex:
    def __init__(self, graph: Graph, fame: Array) -> None:
        self._graph, self._fame = graph, fame
        self._genres = _by_name(graph.genres.items())

    @cached_property
    def _makers(self) -> dict[str, list[int]]:
        return _by_name(compress(enumerate(self._graph.names), self._graph.is_maker.tolist()))

    def named(self, kind: Kind, name: str) -> int | None:
        """The entity of this kind that has the name. Of namesakes, the one with the most films."""
        if kind not in AFFINE_KINDS:  # the others have one spelling
            return self._graph.find(kind, name)
        graph, known = self._graph, self._makers if kind.is_maker else self._genres
        found = [entity for entity in known.get(_plain(name), []) if graph.kind_of(entity) is kind]
        return max(found, key=lambda entity: len(graph.films[entity]), default=None)

    def films_of_genre(self, name: str) -> Array:
        if not (found := self._genres.get(_plain(name))):
            if self._graph.find(TAG, tag := name.strip().lower()) is not None:
                raise NotFoundError(
                    f"{name!r} is a tag here, and no genre.", cure=["Use ", Option("about", tag), "."]
                )
            raise self._not_found("genre", name, self._genres)
        return self._graph.films.gather(np.array(found))

    def films_of_country(self, name: str) -> Array:
        span = self._graph.span(COUNTRY)
        known = _by_name((entity, self._graph.names[entity]) for entity in range(span.start, span.stop))
        if not (found := known.get(_plain(name)) or known.get(_plain(country_name(name.strip())))):
            raise self._not_found("country", name, known)
        return self._graph.films.gather(np.array(found))

    def search(self, text: str, kinds: Sequence[Kind], *, whole: bool) -> list[int]:
        """The entities whose names have all these words, or unless `whole`, words that begin so.

        A name that is the very text comes first, and then those whose films are best known.
        """
        typed, graph, (lines, starts) = _folded(text[:200]).split(), self._graph, self._lines
        if len("".join(typed)) < SHORTEST:
            return []
        places = [found.start() for found in re.finditer(f" {max(typed, key=len)}{' ' * whole}", lines)]
        found = {}
        for entity in np.unique(starts.searchsorted(places, side="right") - 1).tolist():
            name = lines[starts[entity] : starts[entity + 1]]
            if graph.kind_of(entity) in kinds and all(f" {word}{' ' * whole}" in name for word in typed):
                found[entity] = name.split() != typed, -(self._fame[graph.films[entity]] + 1).sum()
        return sorted(found, key=found.__getitem__)

    def nearest(self, text: str, kinds: Sequence[Kind]) -> list[Candidate]:
        spans = map(self._graph.span, kinds)
        return self._nearest(
            text, [[entity] for span in spans for entity in range(span.start, span.stop)], 75
        )

    @cached_property
    def _lines(self) -> tuple[str, Array]:
        """Every name on a line of its own, and where each starts. One pass over this finds a word."""
        text = _folded("\0".join(name.replace("\0", "") for name in self._graph.names))
        lines = [f" {name} \n" for name in text.split("\0")]
        return "".join(lines), starts_of(np.fromiter(map(len, lines), np.int64, len(lines)))

    def films_of_maker(self, name: str, notes: list[str]) -> Array:
        """As director or actor. The name may be in either order, or a surname that fits one maker."""
        spelled, makers = words(name), self._makers
        orders = [_plain("".join(spelled[at:] + spelled[:at])) for at in range(len(spelled[:LONGEST_NAME]))]
        exact = makers.get(_plain(name), [])
        found = exact + [entity for order in orders for entity in makers.get(order, [])]
        found = found or self._with_surname(name)
        if not exact:
            notes.append(f"{name} was taken as {self._graph.names[found[0]]}.")
        return self._graph.films.gather(np.array(found))

    def _with_surname(self, surname: str) -> list[int]:
        plain, names = _plain(surname), self._graph.names
        makers = [
            entities
            for whole, entities in self._makers.items()
            if whole.endswith(plain) and _has_surname(names[entities[0]], plain)
        ]
        if not makers:
            raise self._not_found("person", surname, self._makers)
        first, *others = makers = self._most_films_first(makers)
        if others and self._count_films(first) < DOMINANT * self._count_films(others[0]):
            candidates = [Candidate(names[each[0]], names[each[0]]) for each in makers]
            cause = f"{surname!r} fits {len(makers):,} people."
            raise NotFoundError(cause, cure="Give the whole name:", candidates=candidates, given=surname)
        return first

    def _not_found(self, what: str, name: str, known: dict[str, list[int]]) -> NotFoundError:
        if not known:
            cure = (
                "Load it again, adding a source that does with ",
                Option("with"),
                ", or give one to ",
                Command("add"),
                ".",
            )
            return NotFoundError(f"The data names no {what}.", cure=cure)
        candidates = self._nearest(name, known.values())
        return NotFoundError(
            f"There is no {what} {name!r}.", cure="The nearest are:", candidates=candidates, given=name
        )

    def _nearest(self, name: str, groups: Iterable[list[int]], least: float = 0) -> list[Candidate]:
        return nearest_names(
            name, [self._graph.names[each[0]] for each in self._most_films_first(groups)], least
        )

    def _most_films_first(self, groups: Iterable[list[int]]) -> list[list[int]]:
        return sorted(groups, key=self._count_films, reverse=True)

    def _count_films(self, entities: list[int]) -> int:
        return sum(len(self._graph.films[entity]) for entity in entities)


def nearest_names(name: str, names: list[str], least: float = 0) -> list[Candidate]:
    """`least` is a likeness out of 100. Of names that are as near, the earlier comes first."""
    from rapidfuzz import fuzz, process, utils

    near = process.extract(
        name[:200], names, scorer=fuzz.WRatio, processor=utils.default_process, limit=3, score_cutoff=least
    )
    return [Candidate(text, text) for text, _, _ in near]


def _folded(text: str) -> str:
    """
    >>> _folded("Bong Joon-ho, Penélope")
    'bong joon ho penelope'
    """
    bare = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.sub(r"[^\w\0]+", " ", bare)


def _by_name(entities: Iterable[tuple[int, str]]) -> dict[str, list[int]]:
    by_name = defaultdict(list)
    for entity, name in entities:
        by_name[_plain(name)].append(entity)
    return dict(by_name)


def _has_surname(name: str, surname: str) -> bool:
    """
    >>> _has_surname("Robert De Niro", "deniro"), _has_surname("Robert De Niro", "iro")
    (True, False)
    """
    spelled = words(name)
    return any(_plain("".join(spelled[at:])) == surname for at in range(1, len(spelled)))


def _plain(name: str) -> str:
    """
    >>> _plain("Sci-Fi"), _plain("Pedro Almodóvar")
    ('scifi', 'pedroalmodovar')
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold()))) or name
