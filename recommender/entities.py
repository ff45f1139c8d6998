"""Finds genres, directors and actors by name. Case, accents and punctuation don't count."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import compress

import numpy as np

from loader.core.errors import Candidate, NotFoundError
from loader.core.messages import Option
from loader.core.packed import Array
from loader.core.schema import Kind
from loader.titles.parsing import words
from recommender.models.graph import Graph

LONGEST_NAME = 8  # words; each may be tried in first place
DOMINANT = 5  # times the films of any other bearer, for a surname to mean one. Most stars have relatives.


class EntityIndex:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._genres = _by_name(graph.genres.items())

    @cached_property
    def _makers(self) -> dict[str, list[int]]:
        return _by_name(compress(enumerate(self._graph.names), self._graph.is_maker.tolist()))

    def named(self, kind: Kind, name: str) -> int | None:
        """The entity of this kind that has the name. Of namesakes, the one with the most films."""
        graph, known = self._graph, self._makers if kind.is_maker else self._genres
        found = [entity for entity in known.get(_plain(name), []) if graph.kind_of(entity) is kind]
        return max(found, key=lambda entity: len(graph.films[entity]), default=None)

    def films_of_genre(self, name: str) -> Array:
        if not (found := self._genres.get(_plain(name))):
            raise self._not_found("genre", name, self._genres)
        return self._graph.films.gather(np.array(found))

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
            raise NotFoundError(cause, cure="Give the whole name:", candidates=candidates)
        return first

    def _not_found(self, what: str, name: str, known: dict[str, list[int]]) -> NotFoundError:
        from rapidfuzz import fuzz, process, utils

        if not known:
            cure = "Load it again, adding a source that does with ", Option("with"), "."
            return NotFoundError(f"The data names no {what}.", cure=cure)
        names = [self._graph.names[entities[0]] for entities in self._most_films_first(known.values())]
        near = process.extract(
            name[:200], names, scorer=fuzz.WRatio, processor=utils.default_process, limit=3
        )
        candidates = [Candidate(text, text) for text, _, _ in near]
        return NotFoundError(f"There is no {what} {name!r}.", cure="The nearest are:", candidates=candidates)

    def _most_films_first(self, groups: Iterable[list[int]]) -> list[list[int]]:
        return sorted(groups, key=self._count_films, reverse=True)

    def _count_films(self, entities: list[int]) -> int:
        return sum(len(self._graph.films[entity]) for entity in entities)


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
