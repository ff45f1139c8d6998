"""The home's `saved/` folder: what a `load --replace` or a `detach` would otherwise have lost."""

from __future__ import annotations

import json
import time
import zlib
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from loader.core.messages import Command, Message
from loader.core.notes import counted
from recommender.answers.records import Rated
from recommender.record import one_per_film
from recommender.store import arrays
from recommender.store.protocol import Dropped, new_id

if TYPE_CHECKING:
    import pandas as pd

FOLDER, EVENTS, GRAPH, PEOPLE = "saved", "events.parquet", "graph.jsonl", "people"


def save(home: Path, notes: list[str], dropped: Dropped) -> None:
    """Write a folder that `add` can read, and say so."""
    tables = {name: table for name, table in _tables(dropped) if len(table)}
    files = {name: table.to_parquet(index=False) for name, table in tables.items()}
    lists = [  # a table has these only as text
        {"labels": ["Movie"], "properties": {"movieId": movie, **own}}
        for movie, own in dropped.films.properties.items()
        if any(isinstance(value, list) for value in own.values())
    ]
    if graph := [*dropped.graph, *lists]:
        files[GRAPH] = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in graph).encode()
    for name, entries in dropped.people.items():
        files[_file_of(name)] = json.dumps(
            [asdict(Rated.of(entry)) for entry in one_per_film(entries)]
        ).encode()
    if not files:
        return
    (home / FOLDER).mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = home / FOLDER / f"{time.strftime('%Y-%m-%d')}-{new_id()[:6]}"
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        arrays.save([content], folder / name, sealed=False)
    arrays.sync(folder.parent)
    if tables:
        films = len(tables.get("movies.parquet", ()))
        counts = f"{counted(len(dropped.events), 'event')} and {counted(films, 'film')}"
        again = "To put them into data that has the same ids: ", Command("add", str(folder)), "."
        notes.append(Message(f"Saved {counts} that may have been added or changed in {folder}. ", *again))
    if graph:
        notes.append(f"Saved {len(graph):,} nodes and edges that were written in Cypher in {folder / GRAPH}.")
    if dropped.people:
        again = "Each is a file for ", Command("import"), "."
        notes.append(Message(f"Saved people's ratings in {folder / PEOPLE}. ", *again))


def forget(home: Path, user: str) -> int | None:
    """Take a user out of every saved folder. Returns how many rows they had, if any."""
    rows = 0
    for folder in (home / FOLDER).glob("*/"):
        if (path := folder / _file_of(user)).exists():
            rows += len(json.loads(path.read_bytes()))
            path.unlink()
        if (path := folder / EVENTS).exists():
            import pandas as pd

            if len(theirs := pd.read_parquet(path, filters=[("user", "==", user)])):
                rows += len(theirs)
                rest = pd.read_parquet(path, filters=[("user", "!=", user)])
                _rewrite(path, rest.to_parquet(index=False) if len(rest) else b"")
        if (path := folder / GRAPH).exists():
            lines = path.read_bytes().splitlines(keepends=True)
            if len(kept := [line for line in lines if not _is_about(json.loads(line), user)]) < len(lines):
                rows += len(lines) - len(kept)
                _rewrite(path, b"".join(kept))
    return rows or None


def _tables(dropped: Dropped) -> Iterator[tuple[str, pd.DataFrame]]:
    import pandas as pd

    in_order = dropped.events.sort_values("sequence", kind="stable").drop(columns="sequence")
    events = in_order.astype(
        {"user_id": "string", "movie_id": "string", "rating": "float32", "timestamp": "Int64"}
    )
    yield EVENTS, events.rename(columns={"user_id": "user", "rating": "rating out of 5"})
    films = dropped.films
    movies = films.movies.set_index("movie_id")
    movies["title"] += (
        movies.pop("aliases").map(lambda names: "".join(f" (a.k.a. {n})" for n in names)).astype("string")
    )
    credits = []
    for kind, links in films.links.items():
        if kind.is_maker:
            credits.append(links.assign(role=kind.name))
        else:
            movies[kind.table] = links.groupby("movie_id")[kind.name].agg("|".join)
    own = {
        movie: {name: _as_text(value) for name, value in row.items()}
        for movie, row in films.properties.items()
    }
    columns = pd.DataFrame.from_dict(own, "index", dtype="string")
    movies = movies.join(columns.rename(columns={name: f"own {name}" for name in movies}), how="outer")
    yield "movies.parquet", movies.dropna(axis=1, how="all").rename_axis("movie_id").reset_index()
    yield "credits.parquet", pd.concat(credits)


def _as_text(value: Any) -> str:
    return "|".join(map(str, value)) if isinstance(value, list) else str(value)


def _file_of(person: str) -> str:
    """Names may be too long for a file's, or differ only in case."""
    return f"{PEOPLE}/{quote(person, safe='')[:100]}-{zlib.crc32(person.encode()):08x}.json"


def _is_about(record: dict[str, Any], user: str) -> bool:
    ends = [record.get(end) for end in ("start", "end") if "User" in record.get(f"{end}Labels", ())]
    return user in (record["properties"].get("userId"), *ends)


def _rewrite(path: Path, content: bytes) -> None:
    if content:
        arrays.save([content], path, sealed=False)
    else:
        path.unlink()
