"""One person's entries: which film each means, and when two of them are the same film."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from loader.core.entry import Entry
from loader.core.precedence import latest_entries, winning_entries
from loader.titles.identity import film_numbers, id_clash
from loader.titles.matching import Match
from loader.titles.parsing import key
from recommender.catalogue import Catalogue

ROW = "row:"


class Choice(NamedTuple):
    """What `match` was told: that a row is this film, or is not. It outlives a load, as it has no id."""

    label: str
    imdb_id: str | None
    refused: bool

    @classmethod
    def of(cls, film: Entry, *, refused: bool = False) -> Choice:
        return cls(film.label, film.imdb_id, refused)

    @classmethod
    def parse(cls, text: str) -> Choice:
        """
        >>> Choice.parse("not: Heat (1995) tt0113277")
        Choice(label='Heat (1995)', imdb_id='0113277', refused=True)
        """
        label, *imdb_id = re.split(r" tt(\d{7,})\Z", text.removeprefix("not: "))
        return cls(label, imdb_id[0] if imdb_id else None, text.startswith("not: "))

    @property
    def text(self) -> str:
        """As it is stored and exported."""
        film = f"{self.label} tt{self.imdb_id}" if self.imdb_id else self.label
        return f"not: {film}" if self.refused else film

    def rules_out(self, film: Entry) -> bool:
        return self.refused and (self.label == film.label or (self.imdb_id or "") == film.imdb_id)


def entry_for(catalogue: Catalogue, movie: int) -> Entry:
    """An entry for a film that was picked from the catalogue."""
    movie = int(catalogue.original[movie])
    index, film = catalogue.index, catalogue.film(movie)
    ids = index.imdb_ids[movie] or None, index.tmdb_ids[movie] or None
    # In data without titles a number stands in for one, and movie 300 is not the film "300".
    untitled = film.title == film.movie_id and film.title.isdigit() and not film.year
    return Entry(f"id:{film.title}" if untitled else film.title, film.year, *ids, movie_id=film.movie_id)


def matched(entries: Iterable[Entry], catalogue: Catalogue) -> list[tuple[Entry, str]]:
    """The rows of one file or record, each with its film in this catalogue and any doubt about that."""
    rows = list(entries)
    matches = [_matched(row, catalogue) for row in rows]
    rivals = defaultdict(list)
    for at, (entry, _) in enumerate(matches):
        if entry.movie_id:
            rivals[entry.movie_id].append(at)

    for movie_id, places in rivals.items():
        sure = [rows[at] for at in places if not matches[at][1]]
        labels = Counter(rows[at].label for at in places if rows[at].title and not rows[at].chosen)
        for at in places:
            row, doubt = rows[at], matches[at][1]
            if labels[row.label] > 1 and not row.chosen:  # namesakes, of which the catalogue has one
                matches[at] = replace(row, movie_id=None, likely_id=movie_id), "you have several of this name"
            elif doubt and sure and not (row.movie_id and row.movie_id == sure[0].movie_id):
                # Beside "Mad Max: Fury Road", a row "Mad Max" is another film, unless they were one before.
                matches[at] = replace(row, movie_id=None, likely_id=None), ""
    return matches


def with_new_matches(entries: list[Entry], catalogue: Catalogue) -> list[Entry]:
    """With more films, an unmatched row takes its film, and a doubtful match gives way to a sure one."""
    if all(entry.movie_id and (entry.imdb_id or entry.chosen) for entry in entries):
        return entries
    return [
        new if new.movie_id not in (None, old.movie_id) and not (old.movie_id and doubt) else old
        for old, (new, doubt) in zip(entries, matched(entries, catalogue), strict=True)
    ]


def merged(old: list[Entry], new: Iterable[Entry]) -> list[Entry]:
    return laid_over(old, new)[0]


def laid_over(old: list[Entry], new: Iterable[Entry]) -> tuple[list[Entry], list[int]]:
    """A record after an import, and each row's place in it. At most one row updates an entry.

    A row that is only matched to a film of the record is kept beside that film's row, so that correcting a
    wrong match loses neither rating. `one_per_film` shows the one that wins.
    """
    record, rows, places = list(old), list(new), []
    films = film_numbers([entry.identity for entry in (*old, *rows)])
    unclaimed = defaultdict(list)
    for at, film in enumerate(films[: len(old)]):
        unclaimed[film].append(at)
    by_match = {_match_of(entry): at for at, entry in enumerate(old) if entry.movie_id}

    for row, film in zip(rows, films[len(old) :], strict=True):
        if same := unclaimed[film]:
            # Of namesakes, the one that this very row made.
            at = min(same, key=lambda at: (old[at].rating, old[at].timestamp) != (row.rating, row.timestamp))
            same.remove(at)
        elif row.movie_id:
            # No date could later tell which of two such rows came last, so they become one now.
            at = by_match.setdefault(_match_of(row), len(record))
        else:
            at = len(record)
        record[at : at + 1] = [_updated(record[at], row) if at < len(record) else row]
        places.append(at)
    return record, places


def one_per_film(entries: Iterable[Entry]) -> list[Entry]:
    """A person's record as they see it: the entry that wins for each film, and every unmatched row."""
    rows = list(entries)
    return [*latest_entries(rows).values(), *(entry for entry in rows if not entry.movie_id)]


def row_keys(entries: Sequence[Entry]) -> list[str]:
    """What tells each entry from the others, such as "row:5b1e09c27a4d". It outlasts a new match."""
    names = [_key(*entry.identity) for entry in entries]
    shared = Counter(names)
    return [
        name if shared[name] == 1 else _key(name, entry.rating, entry.timestamp)
        for name, entry in zip(names, entries, strict=True)
    ]


def called(entries: Sequence[Entry], text: str) -> list[Entry]:
    """The entries that have this key, or this IMDb id, or this very name; or else this title."""
    if (text := text.strip()).startswith(ROW):
        return [entry for entry, own in zip(entries, row_keys(entries), strict=True) if own == text]
    wanted = key(text)
    exact = [entry for entry in entries if wanted == key(entry.label) or text.lower() == f"tt{entry.imdb_id}"]
    return exact or [entry for entry in entries if entry.title and wanted == key(entry.title)]


def restored(
    now: list[Entry], before: Collection[Entry], after: Collection[Entry]
) -> tuple[list[Entry], set[str]]:
    """A record without a change to some films, and the names of those that are left, as changed again."""
    # A row that the change made is still the change's, whatever film it has been matched to since.
    older = {entry.label for entry in before}
    made = {_as_given(entry): entry for entry in set(after) - set(now) if entry.label not in older}
    was = {entry: made.get(_as_given(entry), entry) for entry in now}
    since = set(map(film_of, set(was.values()) ^ set(after))) & set(map(film_of, set(now) ^ set(before)))
    changed = set(before) ^ set(after)
    names = {entry.label for entry in changed if film_of(entry) in since}
    left = {film_of(entry) for entry in changed if entry.label in names}  # both ends of a row that moved
    gone = {entry for entry in after if film_of(entry) not in left}
    back = [entry for entry in before if film_of(entry) not in left]
    return list(dict.fromkeys([*(entry for entry in now if was[entry] not in gone), *back])), names


def _match_of(entry: Entry) -> tuple[object, ...]:
    """Equal for two rows of one date that are surely one film. Only a sure match has the film's IMDb id."""
    return entry.movie_id, entry.timestamp, entry.imdb_id or entry.year


def _as_given(entry: Entry) -> tuple[object, ...]:
    return entry.label, entry.rating, entry.timestamp


def film_of(entry: Entry) -> str:
    return f"id:{entry.movie_id}" if entry.movie_id else entry.label


def _key(*parts: object) -> str:
    from hashlib import blake2b

    return ROW + blake2b(repr(parts).encode(), digest_size=6).hexdigest()


def _matched(entry: Entry, catalogue: Catalogue) -> tuple[Entry, str]:
    index = catalogue.index
    if not (entry.title or entry.imdb_id or entry.tmdb_id):  # a table that gave only ids
        movie = index.ids.find(entry.movie_id or "")
        known = Entry(f"id:{entry.movie_id}") if movie is None else entry_for(catalogue, movie)
        return replace(known, rating=entry.rating, timestamp=entry.timestamp, sequence=entry.sequence), ""

    choice = Choice.parse(entry.chosen) if entry.chosen else None
    wanted = entry
    if choice and not choice.refused:
        wanted = Entry(choice.label, imdb_id=choice.imdb_id, movie_id=entry.movie_id)
    movie, likely, doubt = _find(wanted, catalogue)
    position = likely if movie is None else movie
    found = None if position is None else entry_for(catalogue, position)
    if found is None or (choice and choice.rules_out(found)):
        return replace(entry, movie_id=None, likely_id=None), ""
    if movie is None:
        return replace(entry, movie_id=None, likely_id=found.movie_id), doubt
    if not entry.title:
        entry = replace(entry, title=found.title, year=found.year)
    if not doubt and not choice:  # a sure match teaches the IMDb id, which finds the film in other data
        entry = replace(entry, imdb_id=entry.imdb_id or found.imdb_id)
    return replace(entry, movie_id=found.movie_id, likely_id=None), doubt


def _find(entry: Entry, catalogue: Catalogue) -> Match:
    only_id = entry.title.removeprefix("id:") if entry.title.startswith("id:") else None
    # An id can mean another film in other data, so it stands only while it leads to the same name.
    if (movie := catalogue.index.ids.find(only_id or entry.movie_id or "")) is not None:
        film = entry_for(catalogue, movie)
        if film.label == entry.label and not id_clash(film.identity, entry.identity):
            return Match(movie)
    aliases = [entry.original_title] if entry.original_title else []
    return catalogue.index.match(
        "" if only_id else entry.title, entry.year, entry.imdb_id, entry.tmdb_id, aliases
    )


def _updated(entry: Entry, row: Entry) -> Entry:
    (winner,) = winning_entries([entry, row], [0, 0])
    named = entry if entry.movie_id or entry.chosen else row
    return replace(named, rating=winner.rating, timestamp=winner.timestamp, sequence=winner.sequence)
