"""What callers pass: names as text, and titles as movies, with a note on which films were taken."""

from collections.abc import Iterable, Sequence

from loader.core.errors import UsageError
from loader.core.messages import Option
from loader.core.notes import some
from loader.titles.matching import TitleIndex

User = str | int  # ids are text; a number is taken as its digits
MovieId = str | int | None  # as rows give it
Names = str | int | Iterable[str | int] | None

SHOWN = 10  # films in one note


def as_text(name: object) -> str:
    """A terminal in another encoding can pass bytes that are not text; those match nothing."""
    return str(name).encode(errors="replace").decode()


def as_texts(names: Names) -> list[str]:
    """One name is as good as a list of one."""
    if not isinstance(names, str) and isinstance(names, Iterable):
        return list(map(as_text, names))
    return [] if names is None else [as_text(names)]


def one_movie(movie: object, movie_id: object) -> str:
    """A MOVIE argument, from either way to name a film."""
    if (movie is None) == (movie_id is None):
        raise UsageError("Give either ", Option("movie"), " or ", Option("movie_id"), ".")
    return as_text(movie) if movie_id is None else f"id:{as_text(movie_id)}"


def resolve_and_note(index: TitleIndex, names: Sequence[str], role: str, notes: list[str]) -> list[int]:
    """The movie that each name means. A note that starts with `role` lists them, with their years."""
    movies = list(map(index.resolve, names))
    if movies:
        notes.append(f"{role}: {some([index.label(movie) for movie in dict.fromkeys(movies)], SHOWN)}.")
    for name, movie in zip(names, movies, strict=True):
        if index.is_id(name) or not index.is_little_known(movie):
            continue
        if index.years[movie] < index.last_year and str(index.years[movie]) not in name:
            notes.append(
                f"{index.label(movie)} is little known. Did you mean a later film? {index.last_year_note}"
            )
    return movies
