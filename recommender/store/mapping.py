"""A schema file: the TOML that says what an attached graph calls users, movies and the rest."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from loader.core.errors import DataError
from loader.core.schema import KINDS, Kind

Sections = dict[str, dict[str, Any]]

LISTED = ("tags", "countries")  # a movie may list these in a property, and need not have edges to them


def _entity(kind: Kind) -> dict[str, str]:
    """People are told by their edges, so they need no label."""
    node = {"label": "", "key": "tmdbId"} if kind.is_maker else {"label": kind.label, "key": "name"}
    return node | {"name": "name", "type": kind.relationship} | dict.fromkeys(kind.link_properties, "")


# The names of Neo4j's `recommendations` example.
EXAMPLE: Sections = {
    "user": {"label": "User", "key": "userId"},
    "movie": {
        "label": "Movie",
        "key": "movieId",
        "title": "title",
        "year": "year",
        "imdb_id": "imdbId",
        "tmdb_id": "tmdbId",
        "runtime": "runtime",
        "language": "languages",
        "certificate": "certificate",
        "plot": "plot",
        "votes": "imdbVotes",
        "average": "imdbRating",
        "tags": "keywords",
        "countries": "countries",
    },
    "rating": {"type": "RATED", "stars": "rating", "scale": 5, "time": "timestamp"},
    "view": {"type": "VIEWED", "time": "timestamp"},
    **{kind.name: _entity(kind) for kind in KINDS},
}


def read(source: str | Path | Mapping[str, Any] | None) -> Sections:
    """What a file, or a mapping of the same shape, says. `completed` adds the rest."""
    name, given = (
        ("The schema", source or {}) if not isinstance(source, str | Path) else (source, _parsed(source))
    )
    sections: Sections = {}
    for section, fields in given.items():
        if (section := section.lower()) not in EXAMPLE or not isinstance(fields, Mapping):
            raise DataError(f"{name}: [{section}] is no section.", cure=f"They are {', '.join(EXAMPLE)}.")
        sections[section] = {field.lower(): value for field, value in fields.items()}
        for field, value in sections[section].items():
            if field not in EXAMPLE[section]:
                raise DataError(
                    f"{name}: [{section}] has no {field!r}.", cure=f"It has {', '.join(EXAMPLE[section])}."
                )
            if not _fits(field, value):
                wanted = "a number above 0" if field == "scale" else "a name in quotes, without ` @ or \\"
                raise DataError(f"{name}: [{section}] {field} is {wanted}, not {value!r}.")
    return sections


def completed(given: Sections) -> Sections:
    return {section: fields | given.get(section, {}) for section, fields in EXAMPLE.items()}


def _parsed(path: str | Path) -> dict[str, Any]:
    try:
        return tomllib.loads(Path(path).expanduser().read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise DataError(f"{path} cannot be read: {error.strerror}.") from error
    except ValueError as error:
        raise DataError(f"{path} is not TOML in UTF-8: {error}.") from error


def _fits(field: str, value: object) -> bool:
    if field == "scale":
        return isinstance(value, int | float) and 0 < value < 1e6
    names = value if field == "type" and isinstance(value, list) and value else [value]
    return all(
        isinstance(name, str) and name and name.isprintable() and not {*name} & {*"`@\\"} for name in names
    )
