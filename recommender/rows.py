"""What every verb returns: a list of dataclasses that knows its columns."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import fields
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")


@cache
def columns_of(kind: Any) -> tuple[str, ...]:
    """A row's columns. A field with `repr=False` is detail for programs, not a column."""
    return tuple(field.name for field in fields(kind) if field.repr)


class Rows(list[T]):
    """Rows of one kind. `notes` has what a person should know beside them."""

    def __init__(self, kind: type[T], rows: Iterable[T] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(rows)
        self.kind = kind
        self.notes = list(notes)

    @property
    def columns(self) -> tuple[str, ...]:
        kind: Any = self.kind
        return columns_of(kind)

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame({name: pd.Series([getattr(row, name) for row in self]) for name in self.columns})
