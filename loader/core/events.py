"""What a user of the loaded data did with a film: at most one rating, and any number of views."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from math import inf, isfinite
from typing import NamedTuple

MILLISECONDS = 10**11  # no time in seconds is this large


class Event(NamedTuple):
    rating: float | None = None  # stars; None for a view
    timestamp: int | None = None  # seconds since 1970


Events = dict[tuple[str, str], list[Event]]  # by user and movie


def with_added(old: Sequence[Event], new: Sequence[Event]) -> list[Event]:
    """One user's events for one film, after some more. Adding the same ones again changes nothing.

    A view is told from another by its time. A rating replaces the one before, unless its date is earlier.

    >>> with_added([Event(4, 20), Event(None, 5)], [Event(2, 10), Event(None, 5), Event(None, 6)])
    [Event(rating=4, timestamp=20), Event(rating=None, timestamp=5), Event(rating=None, timestamp=6)]
    """
    kept: list[Event] = []
    for event in (*old, *new):
        if event.rating is not None and (not kept or _replaces(event, kept[0])):
            kept = [event]
    before, more = (Counter(event for event in each if event.rating is None) for each in (old, new))
    return [*kept, *(before | more).elements()]


def in_seconds(time: object) -> int | None:
    """From a Unix time in seconds or finer, or a date whose text is ISO, as Neo4j's is."""
    if time is None:
        return None
    if isinstance(time, int | float):
        while MILLISECONDS < abs(time) < inf:
            time /= 1000
        return int(time) if isfinite(time) else None
    with suppress(ValueError):
        moment = datetime.fromisoformat(str(time))
        return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    return None


def _replaces(new: Event, old: Event) -> bool:
    if new.timestamp is None:
        return new.rating != old.rating
    return old.timestamp is None or new.timestamp >= old.timestamp
