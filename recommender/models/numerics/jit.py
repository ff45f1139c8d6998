"""Code that runs as plain NumPy in a short process, and compiled by Numba in one that makes many lists.

A `jitted` function may call only what is `compilable`, and the functions of `vectors`. All of that keeps to
the NumPy that Numba compiles. It can neither change a dataclass's arrays nor see its optional fields.
"""

import threading
import time
from collections.abc import Callable
from functools import cache, wraps
from itertools import count
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

MANY_USERS = 1000  # whose lists take longer than loading the compiled code
MANY_CALLS = 200
# Seconds that answers wait, once, for code that was compiled earlier. Beside them it loads ten times slower.
PATIENCE = 3

_undeclared: list[Callable[..., Any]] = []
_compiled: dict[Callable[..., Any], Callable[..., Any]] = {}
_users = 0


def compilable(function: F) -> F:
    _undeclared.append(function)
    return function


def expect(users: int) -> None:
    """Announce work for so many users. Once there have been many, each call waits for its compiled form."""
    global _users
    _users += users


def jitted(function: F) -> F:
    """After many calls it is compiled on another thread, and runs plain until that is done."""
    calls, loading = count(1), list[threading.Thread]()

    @wraps(function)
    def call(*arguments: Any) -> Any:
        if function in _compiled:
            return _compiled[function](*arguments)
        if _users >= MANY_USERS:
            _compile(function, arguments)
        elif next(calls) == MANY_CALLS:
            thread = threading.Thread(target=_compile, args=(function, arguments), daemon=False)
            thread.start()
            loading.append(thread)
        for thread in loading:
            thread.join(_end_of_patience() - time.monotonic())
        return _compiled.get(function, function)(*arguments)

    return cast(F, call)


def _compile(function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    from recommender.models.numerics.compiler import compiled_form

    _compiled[function] = compiled_form(function, arguments, _undeclared)


@cache
def _end_of_patience() -> float:
    return time.monotonic() + PATIENCE
