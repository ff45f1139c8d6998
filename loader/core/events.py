"""What a user of the loaded data did with a film: at most one rating, and any number of views."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from math import inf, isfinite

MILLISECONDS = 10**11  # no time in seconds is this large
ARRIVALS = 10**15  # a `sequence` from here on is an `arrival`


@dataclass(frozen=True, slots=True)
class Event:
    rating: float | None = None  # stars; None for a view
    timestamp: int | None = None  # seconds since 1970
    sequence: int | None = field(default=None, compare=False, repr=False)  # see RATING_COLUMNS

    def as_row(self) -> tuple[float | None, int | None, int | None]:
        return self.rating, self.timestamp, self.sequence


Events = dict[tuple[str, str], list[Event]]  # by user and movie


def arrival() -> int:
    """The `sequence` of an event that comes in now: microseconds since 1970."""
    return time.time_ns() // 1000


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
    views, more = ([event for event in each if event.rating is None] for each in (old, new))
    repeated = Counter(views)
    for event in more:
        repeated[event] -= 1
        if repeated[event] < 0:
            views.append(event)
    return [*kept, *views]


def in_seconds(when: object) -> int | None:
    """From a Unix time in seconds or finer, or a date whose text is ISO, as Neo4j's is."""
    if when is None:
        return None
    if isinstance(when, int | float):
        while MILLISECONDS < abs(when) < inf:
            when /= 1000
        return int(when) if isfinite(when) else None
    with suppress(ValueError):
        moment = datetime.fromisoformat(str(when))
        return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    return None


def _replaces(new: Event, old: Event) -> bool:
    if new.timestamp is None or new.timestamp == old.timestamp:
        return new.rating != old.rating
    return old.timestamp is None or new.timestamp > old.timestamp
