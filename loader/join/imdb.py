"""What IMDb's files add to a catalogue. They are too big to hold, so it says first which films are wanted."""

from dataclasses import replace

import numpy as np
import pandas as pd

from loader.core.dataset import Dataset
from loader.core.errors import DataError
from loader.core.messages import Message, Option
from loader.core.notes import note_count
from loader.core.packed import Array
from loader.core.schema import GENRE, TAG
from loader.formats.assemble import Source, assemble, positions
from loader.formats.imdb import credits, titles
from loader.formats.imdb.files import Folder
from loader.join.copying import copied, in_our_vocabulary, other_titles
from loader.join.linking import by_description, untitled
from loader.titles.parsing import key


def with_imdb(
    ours: Dataset, folder: Folder, *, renaming: bool, adding: bool = False, min_votes: int | None = None
) -> Dataset:
    """Our films with IMDb's facts and credits; with `adding`, also its well-known films that we lack.

    With `renaming`, IMDb's titles take the place of ours, which are kept as other titles.
    """
    notes = list(ours.notes)
    found = titles.read(folder, ours.movies["imdb_id"].dropna(), min_votes)
    known = found.movies[found.movies["is_known"]]
    ours = replace(ours, movies=_with_ids(ours.movies, known, notes))
    if adding:
        new = _lacking(ours.movies, known)
        ours = Dataset.of(ours.name, pd.concat([ours.movies, new]), None, ours.links)
        least = Option("min_votes", found.min_votes)
        notes.append(Message("Films that the catalogue lacked, by ", least, f": {len(new):,}."))
    ids = ours.movies["imdb_id"]
    if ids.isna().all():
        cure = "Add a catalogue that has them, as in ", Option("with", "ml-25m"), ", or an imdb id column."
        raise DataError(f"{folder.name} is joined by IMDb id, and no movie has one.", cure=cure)

    links = credits.read(folder, ids.dropna(), notes)
    genres = found.genres[found.genres["movie_id"].isin(ids)]
    links[GENRE], others = in_our_vocabulary(genres, ours.links[GENRE])
    links[TAG] = others.assign(tag=others["genre"].str.lower(), weight=1, users=0)
    movies = found.movies[found.movies["movie_id"].isin(ids)]
    credited = pd.concat([table["movie_id"] for table in links.values()])
    movies = movies[movies["movie_id"].isin(credited) | ~untitled(movies) | movies["votes"].notna()]
    theirs = assemble(folder.name, notes, movies, links=links)

    film, gain_nothing = positions(theirs.movies, ids), f"Movies that gain nothing from {folder.name}"
    note_count(notes, ids.isna().sum(), f"{gain_nothing}, as they have no IMDb id")
    note_count(notes, (ids.notna() & (film < 0)).sum(), f"{gain_nothing}, as it lacks their IMDb id")
    ours = replace(ours, movies=_current(ours.movies, theirs.movies, film, renaming, notes))
    joined = copied(ours, theirs, film, film, notes)
    if not renaming:  # in a table without ids, a title is its film's id too, and is no less a title for that
        joined.movies["title"] = ours.movies["title"].mask(
            ours.movies["title"].str.contains(r"\d"), joined.movies["title"]
        )
    return replace(joined, name=f"{ours.name} + {theirs.name}")


def _with_ids(movies: pd.DataFrame, known: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """A movie without an IMDb id gets that of the well-known film with its title and year."""
    wanting = movies[movies["imdb_id"].isna() & movies["year"].notna()]
    theirs = Dataset.of("", known[~known["imdb_id"].isin(movies["imdb_id"])])
    if wanting.empty or theirs.movies.empty:
        return movies
    rows = by_description(wanting, Source(theirs), np.full(len(wanting), -1))
    note_count(notes, (rows >= 0).sum(), "Movies given their IMDb id by title and year")
    return movies.fillna({"imdb_id": theirs.movies["imdb_id"].reindex(rows).set_axis(wanting.index)})


def _lacking(movies: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """IMDb merges ids now and then, so a film is also ours if one of its name has an id that IMDb lacks."""

    def names(films: pd.DataFrame) -> pd.Series:
        return films["title"].str.casefold() + films["year"].astype("Int32").astype("string")

    outdated = movies[~movies["imdb_id"].isin(known["imdb_id"])]
    new = known[~known["imdb_id"].isin(movies["imdb_id"]) & ~names(known).isin(names(outdated).dropna())]
    new = new.assign(movie_id="tt" + new["imdb_id"])[["movie_id", "title", "year", "imdb_id"]]
    return new[~new["movie_id"].isin(movies["movie_id"])]


def _current(
    ours: pd.DataFrame, theirs: pd.DataFrame, rows: Array, renaming: bool, notes: list[str]
) -> pd.DataFrame:
    """Votes change daily, and MovieLens has many films under a working title and a planned year."""
    theirs = theirs.reindex(rows).set_axis(ours.index)  # -1 gives an empty row
    movies = ours.assign(**{column: theirs[column].fillna(ours[column]) for column in ("votes", "average")})
    if not renaming:
        return movies
    is_named = ~untitled(theirs) & theirs["title"].notna()
    differs = ours.index[is_named & (theirs["title"] != ours["title"]) & ~untitled(ours)]
    renamed = [at for at in differs if key(ours["title"][at]) != key(theirs["title"][at])]
    aliases = movies["aliases"].tolist()
    for at in renamed:
        aliases[at] = other_titles(theirs["title"][at], [ours["title"][at], *aliases[at]])
    for column in ("title", "year"):
        movies[column] = theirs[column].where(is_named).fillna(ours[column])
    note_count(notes, len(renamed), "Movies that take IMDb's title, and are still found by the old one")
    return movies.assign(aliases=pd.Series(aliases, movies.index, object))
