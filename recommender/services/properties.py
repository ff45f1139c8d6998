"""Films' own columns, which are asked of the store each time, so that a change counts at once."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, Protocol, TypeVar

import numpy as np

from loader.core.errors import Candidate, NotFoundError
from loader.core.messages import Option
from loader.core.packed import Array
from loader.core.properties import column_key
from recommender.answers.conditions import Condition
from recommender.catalogue import Catalogue
from recommender.rows import Rows
from recommender.store.protocol import State, Store

ROWS_AT_ONCE = 10_000


class FilmRow(Protocol):
    @property
    def movie_id(self) -> str: ...

    @property
    def properties(self) -> dict[str, Any]: ...


R = TypeVar("R", bound=FilmRow)


def meeting(store: Store, catalogue: Catalogue, conditions: Iterable[str], notes: list[str]) -> Array | None:
    """Marks the movies that meet all the conditions, if there are any."""
    marks = None
    for condition in map(Condition.parse, conditions):
        values, by_facts = store.column(condition.column), condition.among_facts(catalogue.graph, notes)
        own = np.zeros(len(catalogue), bool) if by_facts is None else by_facts
        if not values and by_facts is None:
            values = store.column(_spelled(store, condition.column))
        # An attached graph's facts are its columns too, and those are the more current.
        fits = np.repeat([condition.fits(value) for value, _ in values], [len(ids) for _, ids in values])
        at = catalogue.positions(chain.from_iterable(ids for _, ids in values))
        own[at[at >= 0]] = fits[at >= 0]
        own ^= condition.negated
        marks = own if marks is None else marks & own
    return marks


def with_properties(store: Store, state: State, catalogue: Catalogue, rows: Rows[R]) -> Rows[R]:
    if catalogue.has_facts:
        rows.show("facts")
    if state.has_properties:
        rows[:] = filled(store, rows)
        rows.show("properties")
    return rows


def filled(store: Store, rows: Iterable[R]) -> Iterator[R]:
    rows = iter(rows)
    while some := list(islice(rows, ROWS_AT_ONCE)):
        properties = store.properties({row.movie_id for row in some})
        for row in some:
            row.properties.update(properties.get(row.movie_id, {}))
        yield from some


def _spelled(store: Store, name: str) -> str:
    columns = sorted(store.columns())
    if found := [column for column in columns if column_key(column) == column_key(name)]:
        return found[0]
    cause = f"No film has a property {name!r}."
    if column_key(name) in ("year", "genre", "genres"):
        raise NotFoundError(
            cause, cure=["Use ", Option("years" if column_key(name) == "year" else "genre"), "."]
        )
    cure = "There are:" if columns else "Properties are the further columns of a table of movies."
    raise NotFoundError(cause, cure=cure, candidates=[Candidate(column, column) for column in columns])
