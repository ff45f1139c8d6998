"""Reading a user's record: a person's entries, or the events of a user of the data."""

from dataclasses import replace

from loader.core.entry import Entry
from loader.core.events import Events
from recommender.answers.arguments import User, as_text
from recommender.answers.records import Rated, RecordRow, fitting, record_rows
from recommender.catalogue import Catalogue
from recommender.record import entry_for, one_per_film
from recommender.rows import Rows
from recommender.services.home import Home
from recommender.store.protocol import Held


def export(home: Home, user: User) -> Rows[Rated]:
    """A user's whole record, matched or not, oldest first."""
    user, held = held_by(home, as_text(user))
    entries = sorted(one_per_film(entries_of(home, user, held)), key=_oldest_first)
    views = {movie: [e.timestamp for e in own if e.rating is None] for (_, movie), own in held.events.items()}
    rows = Rows(Rated, [Rated.of(entry, views.get(entry.movie_id or "", ())) for entry in entries])
    if any(views.values()):
        rows.show("views", "viewed_at")
    return rows


def record(home: Home, user: User, text: str = "") -> Rows[RecordRow]:
    """Each row of a user's record, the latest first, with the film that it was matched to and any doubt.

    With `text`, only the rows whose title and year, or whose film's, fit those words.
    """
    (user, held), catalogue = held_by(home, as_text(user)), home.catalogue()[1]
    entries = sorted(entries_of(home, user, held), key=_oldest_first, reverse=True)
    rows = list(record_rows(entries, catalogue))
    return Rows(
        RecordRow, fitting(rows, entries, catalogue, as_text(text)) if text.strip() and rows else rows
    )


def held_by(home: Home, user: str, movies: list[str] | None = None) -> tuple[str, Held]:
    """As `Home.held`, for a user who has to exist."""
    user, held = home.held(user, movies)
    if held is None:
        raise home.nobody(user)
    return user, held


def entries_of(home: Home, user: str, held: Held) -> list[Entry]:
    """A person's entries, and one for each other film that has events, or has a rating among them."""
    entries = (home.store.entries(user) if held.is_person else None) or []
    entered = {entry.movie_id for entry in entries}
    more = as_entries(held.events, home.catalogue()[1]) if held.events else []
    return [*entries, *(entry for entry in more if entry.rating or entry.movie_id not in entered)]


def as_entries(events: Events, catalogue: Catalogue) -> list[Entry]:
    """An entry for each film: its rating, or else its last view."""
    entries = []
    for ((_, movie_id), own), movie in zip(
        events.items(), catalogue.positions(m for _, m in events), strict=True
    ):
        rating, timestamp, sequence = max(
            own, key=lambda event: (event.rating is not None, event.timestamp or 0)
        ).as_row()
        film = entry_for(catalogue, movie) if movie >= 0 else Entry(f"id:{movie_id}")
        sequence = sequence if timestamp else None
        entries.append(
            replace(film, rating=rating, timestamp=timestamp, sequence=sequence, movie_id=movie_id)
        )
    return entries


def _oldest_first(entry: Entry) -> tuple[int, int, str, str]:
    return entry.timestamp or 0, entry.sequence or 0, entry.label, entry.imdb_id or ""
