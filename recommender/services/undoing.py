"""Taking back a change to a record.

The caller holds what is needed, as a signed token. So any server of the store can undo a change, and nothing
is kept that `forget` would have to find.
"""

from __future__ import annotations

import json
import zlib
from dataclasses import dataclass, field
from typing import Any

from loader.core.entry import Entry
from loader.core.errors import UsageError
from loader.core.events import Event, Events
from loader.core.notes import some
from recommender.record import film_of, restored
from recommender.rows import Rows
from recommender.services.home import Home
from recommender.store.batch import Batch, Change
from recommender.store.protocol import State


@dataclass(frozen=True)
class Undone:
    user: str
    left: int  # films that have changed again since, and stay as they are now


@dataclass
class Editing:
    """Changes one user's record, and remembers how it was."""

    home: Home
    state: State
    user: str
    is_new: bool = False  # whether the change makes the person
    before: list[Entry] = field(default_factory=list)
    after: list[Entry] = field(default_factory=list)
    events_before: Events = field(default_factory=dict)
    events_after: Events = field(default_factory=dict)

    def edit(self, change: Change, movies: list[str] | None = None) -> list[Entry]:
        def noted(old: list[Entry]) -> list[Entry]:
            self.before = old
            return change(list(old))

        self.after = self.home.store.edit(self.user, self.state.load_id, noted, movies)
        return self.after

    def token(self) -> str | None:
        from base64 import urlsafe_b64encode

        films = set(map(film_of, set(self.before) ^ set(self.after)))
        entries = [
            [[*vars(e).values()] for e in own if film_of(e) in films] for own in (self.before, self.after)
        ]
        events = [
            [
                pair[1],
                *(
                    [event.as_row() for event in own.get(pair, ())]
                    for own in (self.events_before, self.events_after)
                ),
            ]
            for pair in self.events_before.keys() | self.events_after.keys()
            if self.events_before.get(pair) != self.events_after.get(pair)
        ]
        if not (films or events):
            return None
        text = urlsafe_b64encode(
            zlib.compress(json.dumps([self.user, self.is_new, *entries, events]).encode())
        )
        return f"{_signature(text, self.state)}.{text.decode()}"


def undo(home: Home, token: str) -> Rows[Undone]:
    """Put back exactly what a change replaced, given its `undo`. A film that has changed again stays."""
    state, store = home.store.state().require_loaded(), home.store
    user, is_new, before, after, events = _opened(token, state)
    if not store.held(user, []):
        raise home.nobody(user)
    left = set[str]()

    def change(now: list[Entry]) -> list[Entry]:
        nonlocal left
        record, left = restored(now, [Entry(*row) for row in before], [Entry(*row) for row in after])
        return record

    if before or after:
        store.edit(user, state.load_id, change)
    for movie, *rows in () if left else events:
        old, new = ({(user, movie): [Event(*row) for row in own]} for own in rows)
        if not store.add(Batch(old, replaced=new), state.load_id)["replaced"]:
            catalogue = home.catalogue()[1]
            left.add(catalogue.index.label(catalogue.index.resolve(f"id:{movie}")))
    if is_new and store.entries(user) == [] and not store.history(user):
        store.forget(user)
    note = f"Left alone, as changed again since: {some(sorted(left))}."
    return Rows(Undone, [Undone(user, len(left))], [note] if left else [])


def _opened(token: str, state: State) -> Any:
    from base64 import urlsafe_b64decode
    from hmac import compare_digest

    signature, _, text = token.encode(errors="replace").partition(b".")
    if not compare_digest(signature, _signature(text, state).encode()):
        raise UsageError("This cannot be undone: it is no change to the data that is loaded now.")
    return json.loads(zlib.decompress(urlsafe_b64decode(text)))


def _signature(text: bytes, state: State) -> str:
    """The two ids are random, and no answer shows them."""
    import hmac

    return hmac.digest(f"{state.store_id}{state.load_id}".encode(), text, "sha256")[:16].hex()
