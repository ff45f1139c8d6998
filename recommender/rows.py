"""What every verb returns: a list of dataclasses that knows its columns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")


class Stream(Generic[T]):
    """Rows of one kind that are made as they are read, once. `notes` has what to know beside them."""

    def __init__(self, kind: type[T], rows: Iterable[T], notes: Iterable[str] = ()) -> None:
        self.kind = kind
        self.notes = list(notes)
        self._rows = rows

    def __iter__(self) -> Iterator[T]:
        return iter(self._rows)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """A field with `repr=False` is detail for programs, not a column."""
        return tuple(field.name for field in fields(self.kind) if field.repr)  # type: ignore[arg-type]

    def show(self, *details: str) -> None:
        """Make columns of these fields too, for data that has them."""
        self.columns = (*self.columns, *details)

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(list(map(attrgetter(*self.columns), self)), columns=list(self.columns))


class Rows(list[T], Stream[T]):
    """Rows that are all there: a list."""

    def __init__(self, kind: type[T], rows: Iterable[T] = (), notes: Iterable[str] = ()) -> None:
        list.__init__(self, rows)
        Stream.__init__(self, kind, (), notes)


class Changed(Rows[T]):
    """The rows of a change to a record. `undo` takes it back, and is None if nothing changed."""

    def __init__(self, kind: type[T], rows: Iterable[T], notes: Iterable[str], undo: str | None) -> None:
        super().__init__(kind, rows, notes)
        self.undo = undo


class Frame(Stream[Any]):
    """Rows that are held as columns, as there may be millions."""

    def __init__(self, columns: Mapping[str, Any]) -> None:
        import pandas as pd

        self._frame = pd.DataFrame(columns)
        self.columns = tuple(columns)
        super().__init__(tuple, ())

    def __iter__(self) -> Iterator[Any]:
        return iter(self._frame.itertuples(index=False, name="Row"))

    def to_frame(self) -> pd.DataFrame:
        return self._frame
