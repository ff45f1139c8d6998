"""Compiles `jitted` functions."""

import sys
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from functools import cache, partial, wraps
from inspect import getmembers, isfunction
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba.core.event import Listener, install_listener
from numba.extending import overload, overload_method
from tqdm import tqdm

from recommender.models.numerics import loops, vectors
from recommender.models.numerics.borrowing import give_type, type_class
from recommender.models.numerics.products import OPTIONS, kernel

SOURCES = sorted(Path(__file__).parents[1].rglob("*.py"))


def compiled_form(
    function: Callable[..., Any], examples: Sequence[Any], imported: float
) -> Callable[..., Any]:
    """It is ready for arguments like the `examples`. `imported` is when the code was read."""
    borrowed = [at for at, example in enumerate(examples) if is_dataclass(example)]
    types = tuple(give_type(each) if is_dataclass(each) else numba.typeof(each) for each in examples)
    dispatcher = _dispatcher(function, imported)
    with install_listener("numba:compile", _Notice()), suppress(OSError):  # as when the cache's disk is full
        dispatcher.compile(types)

    def call(*arguments: Any) -> Any:
        for at in borrowed:
            give_type(arguments[at])
        return dispatcher(*arguments)

    return call


class _Notice(Listener):
    def on_start(self, event: object) -> None:
        _say_once()

    def on_end(self, event: object) -> None:
        pass


@cache
def _say_once() -> None:
    if sys.stderr and sys.stderr.isatty():
        tqdm.write("Compiling the code for many lists. That takes up to a minute, and is kept.", sys.stderr)


@cache
def _dispatcher(function: Callable[..., Any], imported: float) -> Any:
    """Numba's cache notices a change in the function's own file only, so the others' sum goes in its name."""
    with suppress(OSError):
        checksum = zlib.crc32(b"".join(map(Path.read_bytes, SOURCES)))
        if all(path.stat().st_ctime < imported for path in SOURCES):
            named = FunctionType(function.__code__, function.__globals__)
            named.__qualname__ = f"{function.__qualname__}_{checksum:08x}"
            return kernel(named)
    return numba.njit(nogil=True, **OPTIONS)(function)  # after an upgrade, the cache is for the new code


def declare(function: Callable[..., Any], form: Callable[..., Any]) -> None:
    """Have compiled code run `form` where it calls a function or a method."""
    owner, _, name = function.__qualname__.rpartition(".")
    register: Any = (
        partial(overload_method, type_class(owner), name) if owner else partial(overload, function)
    )
    register(jit_options=OPTIONS)(wraps(form)(lambda *_: form))


for _name, _loop in getmembers(loops, isfunction):
    declare(getattr(vectors, _name), _loop)
