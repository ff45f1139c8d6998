"""Code that runs as plain NumPy in a short process, and compiled by Numba in one that makes many lists.

A `jitted` function may call only what is `compilable`, and the functions of `vectors`. All of that keeps to
the NumPy that Numba compiles, without `:=`. Of a dataclass it sees only the fields that are an `Array`, an
`int`, a `float` or another dataclass. It may not change those arrays, or return a view of one.
"""

import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, wraps
from itertools import count
from typing import Any, TypeVar, cast

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])
Key = tuple[Any, ...]  # a function, and the dtypes of the arrays that it is given

MANY_USERS = 1000  # whose lists take longer than loading the compiled code
MANY_CALLS = 200
PATIENCE = 3  # seconds that answers wait, once, for code to load. If they ran on, they would slow that down.
IMPORTED = time.time()

_undeclared: list[Callable[..., Any]] = []
_compiled: dict[Key, Callable[..., Any]] = {}
_hastened: set[Callable[..., Any]] = set()
_users = 0
_compiling = threading.Lock()
if hasattr(os, "register_at_fork"):  # or a child would wait for ever on a thread that it does not have
    os.register_at_fork(
        before=_compiling.acquire, after_in_parent=_compiling.release, after_in_child=_compiling.release
    )


def compilable(function: F) -> F:
    _undeclared.append(function)
    return function


def expect(users: int) -> None:
    """Announce a batch of so many users. Once there have been many, each call waits for its compiled form."""
    global _users
    _users += users if users > 1 else 0


def hasten(function: Callable[..., Any]) -> None:
    """The same for one `jitted` function, which is about to have much to do."""
    _hastened.add(function)


def jitted(function: F) -> F:
    """After many calls it is compiled on another thread, and runs plain until that is done."""
    calls, threads = defaultdict[Key, Iterator[int]](count), dict[Key, threading.Thread]()

    @wraps(function)
    def call(*arguments: Any) -> Any:
        key = function, *[each.dtype for each in arguments if type(each) is np.ndarray]
        if compiled := _compiled.get(key):
            return compiled(*arguments)
        if _users >= MANY_USERS or call in _hastened:
            _compile(key, arguments)
        elif next(calls[key]) + 1 == MANY_CALLS:
            thread = threading.Thread(target=_compile, args=(key, arguments), daemon=False)
            thread.start()
            threads[key] = thread
        if key in threads:
            threads[key].join(_end_of_patience() - time.monotonic())
        return _compiled.get(key, function)(*arguments)

    return cast(F, call)


def _compile(key: Key, arguments: tuple[Any, ...]) -> None:
    with _compiling:
        from recommender.models.numerics.compiler import compiled_form, declare

        while _undeclared:
            declare(each := _undeclared.pop(), each)
        _compiled[key] = compiled_form(key[0], arguments, IMPORTED)


@cache
def _end_of_patience() -> float:
    return time.monotonic() + PATIENCE
