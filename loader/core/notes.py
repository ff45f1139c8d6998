"""What reading dropped, mended or doubts, gathered for `Dataset.notes`."""

from collections.abc import Sequence
from typing import SupportsInt

from loader.core.messages import Message


def note_count(notes: list[str], number: SupportsInt, what: str) -> None:
    """Add "`what`: 1,200.", unless the number is 0."""
    if int(number):
        notes.append(Message(what, f": {int(number):,}."))


def some(names: Sequence[str], shown: int = 3, between: str = "; ") -> str:
    """
    >>> some(["Alien", "Heat", "Jaws", "Ran", "Up"])
    'Alien; Heat; Jaws and 2 more'
    """
    more = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return between.join(names[:shown]) + more


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "film"), counted(1500, "film")
    ('1 film', '1,500 films')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
