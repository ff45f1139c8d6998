"""Compiles `jitted` functions."""

import sys
import threading
import zlib
from collections.abc import Callable, Sequence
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

_compiling = threading.Lock()


def compiled_form(
    function: Callable[..., Any], examples: Sequence[Any], callees: list[Callable[..., Any]]
) -> Callable[..., Any]:
    """It is ready for arguments like the `examples`. The `callees` are taken out of their list."""
    borrowed = [at for at, example in enumerate(examples) if is_dataclass(example)]

    def call(*arguments: Any) -> Any:
        for at in borrowed:
            give_type(arguments[at])
        return dispatcher(*arguments)

    with _compiling, install_listener("numba:compile", _Notice()):
        while callees:
            _register(each := callees.pop(), each)
        dispatcher = _dispatcher(function)
        dispatcher.compile(
            tuple(give_type(each) if is_dataclass(each) else numba.typeof(each) for each in examples)
        )
    return call


class _Notice(Listener):
    def on_start(self, event: object) -> None:
        _say_once()

    def on_end(self, event: object) -> None:
        pass


@cache
def _say_once() -> None:
    if sys.stderr and sys.stderr.isatty():
        tqdm.write("Compiling the code for many lists. That takes up to a minute, once.", sys.stderr)


@cache
def _dispatcher(function: Callable[..., Any]) -> Any:
    """Numba's cache notices a change in the function's own file only, so the others' sum goes in its name."""
    named = FunctionType(function.__code__, function.__globals__)
    named.__qualname__ = f"{function.__qualname__}_{_checksum():08x}"
    return kernel(named)


@cache
def _checksum() -> int:
    return zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parents[1].rglob("*.py")))))


def _register(function: Callable[..., Any], form: Callable[..., Any]) -> None:
    """Have compiled code run `form` where it calls a function or a method."""
    owner, _, name = function.__qualname__.rpartition(".")
    declare: Any = partial(overload_method, type_class(owner), name) if owner else partial(overload, function)
    declare(jit_options=OPTIONS)(wraps(form)(lambda *_: form))


for _name, _loop in getmembers(loops, isfunction):
    _register(getattr(vectors, _name), _loop)
