"""What reading dropped, mended or doubts, gathered for `Dataset.notes`."""

import re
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


def folded(notes: Sequence[str]) -> list[str]:
    """Each note once. Those that `note_count` made of the same thing are added up.

    >>> folded(["Dropped: 1,200.", "Read as stars.", "Dropped: 5.", "Read as stars."])
    ['Dropped: 1,205.', 'Read as stars.']
    """
    counts: dict[str, int | None] = {}
    for note in notes:
        if found := re.fullmatch(r"(.*): ([\d,]+)\.", note):
            counts[found[1]] = (counts.get(found[1]) or 0) + int(found[2].replace(",", ""))
        else:
            counts.setdefault(note, None)
    return [note if count is None else f"{note}: {count:,}." for note, count in counts.items()]
