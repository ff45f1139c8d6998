"""`--with`: what other sources know about the same films. It adds no movies and no ratings.

`linking` says which of their movies is which of ours, and `add` copies along that link. A source too big
to hold can be cut down to the IMDb ids in `dataset.movies` as it streams, and then joined like any other.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from loader.catalogue import Source, positions
from loader.dataset import Dataset
from loader.linking import by_description, by_id, share_ids, untitled
from loader.notes import Notes
from loader.packed import Array

DOUBT = (
    "HetRec gives the title, year and credits of the wrong film for about one movie in ten. "
    "To mend them, add a MovieLens catalogue: --with ml-25m."
)


def join(main: Source, extras: Sequence[Source]) -> Dataset:
    """The main source with what the extras add. Their order does not matter."""
    name = " + ".join(source.dataset.name for source in (main, *extras))
    # Titles and IMDb ids come first, so that credits have the most to be checked against.
    extras = sorted(extras, key=_precedence)
    if main.doubtful:
        main = _mended(main, [extra for extra in extras if can_mend(main, extra)])
        extras = [extra for extra in extras if not can_mend(main, extra)]
    dataset = main.dataset
    for extra in extras:
        dataset = add(replace(main, dataset=dataset), extra)
    return replace(dataset, name=name)


def can_mend(main: Source, extra: Source) -> bool:
    return not extra.doubtful and not untitled(extra.dataset.movies).all() and share_ids(main, extra)


def add(main: Source, extra: Source) -> Dataset:
    """Fill what the main source lacks from one extra."""
    ours, theirs = main.dataset, extra.dataset
    notes = Notes([*ours.notes, *theirs.notes])
    same_id = by_id(ours.movies, theirs.movies) if share_ids(main, extra) else np.full(len(ours.movies), -1)
    film = labelled = by_description(ours.movies, extra, same_id)
    if extra.doubtful:
        # HetRec's genres belong to the id, whichever film it describes there.
        described_once = ~theirs.movies["imdb_id"].duplicated(keep=False).to_numpy()
        labelled = np.where(same_id >= 0, same_id, np.where(described_once[film], film, -1))
        if (untitled(ours.movies) & (same_id >= 0)).any():
            notes.say(DOUBT)
    notes.count((film < 0).sum(), f"Movies that gain nothing, as {theirs.name} does not describe them")
    _count_left_out(theirs, film, notes)
    return _copied(ours, theirs, film, labelled, notes)


def _copied(ours: Dataset, theirs: Dataset, film: Array, labelled: Array, notes: Notes) -> Dataset:
    """Ours, with descriptions and credits copied along the link `film`, and genres along `labelled`."""

    def carried(links: pd.DataFrame, have: pd.DataFrame, rows: Array) -> pd.DataFrame:
        """Their links under our ids, for those of our movies that have none."""
        wanted = rows >= 0
        wanted[positions(ours.movies, have["movie_id"])] = False
        pairs = pd.DataFrame({"ours": ours.movies["movie_id"].array[wanted], "row": rows[wanted]})
        merged = pairs.merge(links.assign(row=positions(theirs.movies, links["movie_id"])), on="row")
        return merged.assign(movie_id=merged["ours"])[links.columns]

    genres = _in_our_words(carried(theirs.genres, ours.genres, labelled), ours.genres, notes)
    actors = _as_our_people(carried(theirs.actors, ours.actors, film), ours.actors, theirs.name)
    directors = _as_our_people(carried(theirs.directors, ours.directors, film), ours.directors, theirs.name)
    joined = Dataset.of(
        ours.name,
        _filled(ours.movies, theirs.movies, film),
        None,
        pd.concat([ours.genres, genres]),
        pd.concat([ours.actors, actors]),
        pd.concat([ours.directors, directors]),
        notes.lines,
    )
    return replace(joined, ratings=ours.ratings)  # the movies' ids and order are as they were


def _count_left_out(theirs: Dataset, film: Array, notes: Notes) -> None:
    used = len(np.unique(film[film >= 0]))
    notes.count(len(theirs.movies) - used, f"Movies of {theirs.name} left out, as --with adds none")


def _precedence(source: Source) -> tuple[bool, bool, int, int, str]:
    movies = source.dataset.movies
    linked = int(movies["imdb_id"].count())
    return source.doubtful, bool(untitled(movies).all()), -linked, -len(movies), source.dataset.name


def _mended(hetrec: Source, catalogues: Sequence[Source]) -> Source:
    """HetRec with the catalogues' word on which film each id is, and its credits on the films they fit."""
    original = hetrec.dataset
    if not catalogues:
        return replace(hetrec, dataset=replace(original, notes=(*original.notes, DOUBT)))
    links = [by_id(original.movies, catalogue.dataset.movies) for catalogue in catalogues]
    listed = np.max(links, axis=0) >= 0
    movies = original.movies.copy()
    movies.loc[listed, ["year", "imdb_id", "aliases"]] = None
    movies.loc[listed, "title"] = movies["movie_id"]
    dataset = replace(Dataset.of(original.name, movies, genres=original.genres), ratings=original.ratings)

    notes = Notes(list(original.notes))
    for catalogue, rows in zip(catalogues, links, strict=True):
        notes.lines.extend(catalogue.dataset.notes)
        _count_left_out(catalogue.dataset, rows, notes)
        dataset = _copied(dataset, catalogue.dataset, rows, rows, notes)

    own = np.arange(len(movies))
    film = by_description(dataset.movies, hetrec, own)
    notes.count((film != own).sum(), "Movies mended, as HetRec describes another film")
    notes.count((film < 0).sum(), "Of those, left without credits as HetRec has the right film nowhere")
    notes.count((~listed).sum(), "Movies in no catalogue, left as HetRec describes them")
    return replace(hetrec, dataset=_copied(dataset, original, film, own, notes))


def _filled(ours: pd.DataFrame, theirs: pd.DataFrame, rows: Array) -> pd.DataFrame:
    theirs = theirs.reindex(rows).set_axis(ours.index)  # -1 gives an empty row
    theirs["title"] = theirs["title"].mask(untitled(theirs))
    movies = ours.fillna({column: theirs[column] for column in ("year", "imdb_id", "tmdb_id")})
    movies["title"] = ours["title"].mask(untitled(ours) & theirs["title"].notna(), theirs["title"])
    names = zip(
        movies["title"].tolist(), ours["aliases"], theirs["title"].tolist(), theirs["aliases"], strict=True
    )
    movies["aliases"] = [
        _other_titles(title, [*own, their_title, *others]) if isinstance(their_title, str) else own
        for title, own, their_title, others in names
    ]
    return movies


def _other_titles(title: str, names: list[str]) -> list[str]:
    """
    >>> _other_titles("Seven", ["Se7en", "SEVEN", "se7en"])
    ['Se7en']
    """
    spelled = {title.casefold(): title}
    for name in names:
        spelled.setdefault(name.casefold(), name)
    return list(spelled.values())[1:]


def _in_our_words(added: pd.DataFrame, have: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """Keep to one vocabulary of genres: "Children" becomes "Children's" where that is ours."""
    if have.empty:
        return added

    def plain(genre: str) -> str:
        return re.sub(r"'s$|\W", "", genre.casefold())

    ours = {plain(genre): genre for genre in have["genre"].unique()}
    respelled = added["genre"].map({genre: ours.get(plain(genre)) for genre in added["genre"].unique()})
    notes.count(respelled.isna().sum(), "Genre labels left out, as the main source has no such genre")
    return added.assign(genre=respelled).dropna().drop_duplicates()


def _as_our_people(added: pd.DataFrame, have: pd.DataFrame, source: str) -> pd.DataFrame:
    """Two sources' ids for people mean nothing to each other, so a name decides who is already known."""
    if have.empty or added.empty:
        return added
    people = have.drop_duplicates("person_id")
    known = added["name"].map(people.drop_duplicates("name", keep=False).set_index("name")["person_id"])
    ids = added["person_id"]
    new = ids.mask(ids.isin(set(people["person_id"])), f"{source}:" + ids)
    return added.assign(person_id=known.fillna(new)).drop_duplicates(["movie_id", "person_id"])
