"""Text that names options and commands as data, so that Python, the shell and HTTP can each spell them."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from dataclasses import dataclass

PYTHON_NAMES = {"import": "import_ratings"}


@dataclass(frozen=True)
class Option:
    """An option of the verb that was called, by its name in Python, and perhaps a value to give it."""

    name: str
    value: object = None

    def __post_init__(self) -> None:
        if isinstance(self.value, float) and self.value.is_integer():
            object.__setattr__(self, "value", int(self.value))  # "10", not "10.0"

    def in_shell(self) -> str:
        flag = f"-{self.name}" if len(self.name) == 1 else f"--{self.name.replace('_', '-')}"
        return flag if self.value is None or self.value is True else f"{flag} {shlex.quote(str(self.value))}"

    def in_python(self) -> str:
        if self.name == "with":  # further sources are positional
            return f"load(source, {self.value!r})" if self.value else "load(source, extra)"
        return self.name if self.value is None else f"{self.name}={self.value!r}"


class Command:
    """A verb to call, with its arguments."""

    def __init__(self, verb: str, *arguments: str | Option) -> None:
        self.verb, self.arguments = verb, arguments

    def in_shell(self) -> str:
        words = (
            each.in_shell() if isinstance(each, Option) else shlex.quote(each) for each in self.arguments
        )
        return " ".join(["reelgraph", self.verb, *words])

    def at(self, home: object) -> Command:
        """For the shell, in a home that is not the default one; or as it is, for None."""
        return self if home is None else Command(self.verb, *self.arguments, Option("home", home))

    def in_python(self) -> str:
        if self.verb.startswith("neo4j"):  # only the shell has it
            return self.in_shell()
        words = (each.in_python() if isinstance(each, Option) else repr(each) for each in self.arguments)
        return f"{PYTHON_NAMES.get(self.verb, self.verb)}({', '.join(words)})"


Part = str | Option | Command
Spelling = Callable[[Option | Command], str]


class Message(str):
    """A string in Python's spelling that remembers its parts. Wrap one in another, not in an f-string.

    >>> message = Message("Give its top, as in ", Option("scale", 10), ".")
    >>> message, spelled(message, lambda part: part.in_shell())
    ('Give its top, as in `scale=10`.', 'Give its top, as in `--scale 10`.')
    """

    parts: tuple[Part, ...]

    def __new__(cls, *parts: Part) -> Message:
        flat = tuple(
            inner for part in parts for inner in (part.parts if isinstance(part, Message) else [part])
        )
        message = super().__new__(cls, _joined(flat, lambda part: part.in_python()))
        message.parts = flat
        return message


def spelled(text: str, spelling: Spelling) -> str:
    """A note or an error's message, with its options and commands in another spelling."""
    return _joined(text.parts, spelling) if isinstance(text, Message) else text


def _joined(parts: tuple[Part, ...], spelling: Spelling) -> str:
    return "".join(part if isinstance(part, str) else f"`{spelling(part)}`" for part in parts)
