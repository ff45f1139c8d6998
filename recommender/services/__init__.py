"""What the verbs do. `Recommender` only forwards to these."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "adding",
    "data",
    "experiments",
    "films",
    "frames",
    "importing",
    "lists",
    "people",
    "records",
    "undoing",
]

if TYPE_CHECKING:
    from recommender.services import (
        adding,
        data,
        experiments,
        films,
        frames,
        importing,
        lists,
        people,
        records,
        undoing,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
