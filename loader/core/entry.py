"""One film in a person's own record. It names the film by itself, so it outlives any data set."""

from dataclasses import dataclass, field
from typing import NamedTuple

from loader.core.events import Event


class Identity(NamedTuple):
    """What a row says about which film it means."""

    title: str = ""
    year: int | None = None
    imdb_id: str | None = None
    tmdb_id: str | None = None


@dataclass(frozen=True)
class Entry:
    title: str  # as the person's file has it; "id:47" where only the movie's id is known
    year: int | None = None
    imdb_id: str | None = None  # seven digits or more, without "tt"
    tmdb_id: str | None = None
    original_title: str | None = None
    rating: float | None = None  # stars; None for a film that was seen but not rated
    timestamp: int | None = None  # seconds since 1970
    chosen: str | None = None  # a `Choice`, as it is stored and exported
    # In the data that is loaded now; each load works these out again.
    movie_id: str | None = None
    likely_id: str | None = None  # a probable film, where there is no match
    sequence: int | None = field(default=None, compare=False, repr=False)  # as an `Event`'s

    @property
    def identity(self) -> Identity:
        return Identity(self.title, self.year, self.imdb_id, self.tmdb_id)

    @property
    def event(self) -> Event:
        return Event(self.rating, self.timestamp, self.sequence)

    @property
    def label(self) -> str:
        name = self.title or (f"tt{self.imdb_id}" if self.imdb_id else f"TMDB {self.tmdb_id}")
        return f"{name} ({self.year})" if self.year else name
