"""Every failure that is the user's to mend."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from loader.core.messages import Message, Part

LISTED = 8  # candidates in a message


class Candidate(NamedTuple):
    """What an unclear name may have meant."""

    name: str
    argument: str  # what to give in its place: "id:47", or a whole name


class ReelgraphError(Exception):
    """A failure: its cause, what to do about it, and any candidates. `message` is all three in words.

    `given` is the argument that a candidate would replace.
    """

    def __init__(
        self,
        *cause: Part,
        cure: Sequence[Part] = (),
        candidates: Sequence[Candidate] = (),
        given: str | None = None,
    ) -> None:
        self.cause = Message(*cause)
        self.cure = Message(cure) if isinstance(cure, str) else Message(*cure)
        self.candidates, self.given = list(candidates), given
        lines = [
            name if name == argument else f"{name}  {argument}" for name, argument in candidates[:LISTED]
        ]
        if len(candidates) > LISTED:
            lines.append(f"and {len(candidates) - LISTED} more")
        self.message = Message(self.cause, " " if cure else "", self.cure, *(f"\n  {line}" for line in lines))
        super().__init__(self.message)


class UsageError(ReelgraphError):
    """The call itself is wrong: a bad option, or options that contradict each other."""


class DataError(ReelgraphError):
    """A file or table cannot be read as what it should be."""


class NotFoundError(ReelgraphError):
    """A user, movie, genre or person is unknown, or the name fits several."""


class NotReadyError(ReelgraphError):
    """The store needs `load` or `train` first, or one of them is running."""


class UnavailableError(ReelgraphError):
    """The store cannot be reached or written."""


def require_choice(what: str, name: str, choices: Collection[str]) -> None:
    if name not in choices:
        raise UsageError(f"There is no {what} {name!r}.", cure=f"Choose from {', '.join(choices)}.")
