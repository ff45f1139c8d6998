"""What one `add` writes, and what that changes. Both stores apply it in one transaction."""

from __future__ import annotations

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from loader.core.entry import Entry
from loader.core.events import Event, Events, arrival, with_added
from loader.core.precedence import latest_entries
from loader.core.properties import Properties

if TYPE_CHECKING:
    from loader.core.dataset import Dataset

Change = Callable[[list[Entry]], list[Entry]]  # from a person's entries to their new ones; it may be retried
Tally = Counter[str]  # how many "users", "ratings", "views" and "properties" are new, or "replaced"


def by_id_alone(movie_id: str) -> Entry:
    return Entry(f"id:{movie_id}", movie_id=movie_id)


class Edit(NamedTuple):
    change: Change
    movies: list[str]  # it needs only the entries that are matched to these


@dataclass(frozen=True)
class Batch:
    events: Events = field(default_factory=dict)  # an empty list removes all of that user's for that movie
    films: Dataset | None = None  # those that are new or changed, with only what is said of them
    properties: Properties = field(default_factory=dict)
    entry_for: Callable[[str], Entry] = by_id_alone  # names a movie, by its id, as a person's record does
    arrived: int = field(default_factory=arrival)  # each event's `sequence` counts on from this
    # If a pair still has these very events, its `events` take their place. Otherwise it is left alone.
    replaced: Events = field(default_factory=dict)

    @property
    def users(self) -> list[str]:
        return sorted({user for user, _ in self.events})

    def outcome(self, old: Events, people: Collection[str], tally: Tally) -> tuple[Events, dict[str, Edit]]:
        """The events of each pair that changes, given the `old` ones; and the edits of people's records.

        A person's ratings are entries, which outlive the data. Their views are events, like anyone's.
        """
        changed: Events = {}
        rated: dict[str, dict[str, Event]] = defaultdict(dict)
        for (user, movie), added in self.events.items():
            before = with_added(old.get((user, movie), ()), ())
            if (expected := self.replaced.get((user, movie))) is not None:
                if Counter(expected) == Counter(e for e in before if e.rating is None or user not in people):
                    changed[user, movie] = added
                    tally["replaced"] += 1
                continue
            new = [Event(each.rating, each.timestamp, self.arrived + (each.sequence or 0)) for each in added]
            if user in people:
                rated[user].update((movie, event) for event in new if event.rating is not None)
                new = [event for event in new if event.rating is None]
            after = with_added(before, new) if added else []
            if after != before:
                changed[user, movie] = after
                gained = (Counter(after) - Counter(before)).elements()
                tally.update("views" if event.rating is None else "ratings" for event in gained)
        return changed, {
            user: Edit(self._entering(own, tally), list(own)) for user, own in rated.items() if own
        }

    def _entering(self, ratings: Mapping[str, Event], tally: Tally) -> Change:
        def change(old: list[Entry]) -> list[Entry]:
            latest, record = latest_entries(old), dict.fromkeys(old)
            for movie, event in ratings.items():
                entry = latest.get(movie) or self.entry_for(movie)
                before = [] if entry.rating is None else [entry.event]
                if with_added(before, [event]) != before:
                    now = max(int(time.time()), entry.timestamp or 0)
                    record.pop(entry, None)
                    when = event.timestamp or now
                    record[replace(entry, rating=event.rating, timestamp=when, sequence=event.sequence)] = (
                        None
                    )
                    tally["ratings"] += 1
            return list(record)

        return change
