"""Copies what another source says of a film to ours, wherever ours says nothing."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from loader.core.dataset import Dataset
from loader.core.notes import note_count
from loader.core.packed import Array
from loader.core.properties import Properties
from loader.core.schema import GENRE, MOVIE_COLUMNS, TAG
from loader.formats import tags
from loader.formats.assemble import positions
from loader.join.linking import untitled

SAME_GENRE = {"family": "children", "sciencefiction": "scifi"}
IMDB_PERSON = r"nm\d+"


def copied(ours: Dataset, theirs: Dataset, film: Array, labelled: Array, notes: list[str]) -> Dataset:
    """Ours, filled in. Each of our movies takes its description and credits from the row of theirs that
    `film` gives for it, and its genres and tags from the row that `labelled` gives.
    Their tags join ours.
    """

    def under_our_ids(links: pd.DataFrame, have: pd.DataFrame, rows: Array) -> pd.DataFrame:
        """Their links under our ids, for those of our movies that have none."""
        wanted = rows >= 0
        wanted[positions(ours.movies, have["movie_id"])] = False
        pairs = pd.DataFrame({"ours": ours.movies["movie_id"].array[wanted], "row": rows[wanted]})
        merged = pairs.merge(links.assign(row=positions(theirs.movies, links["movie_id"])), on="row")
        return merged.assign(movie_id=merged["ours"])[links.columns]

    links = {}
    for kind, have in ours.links.items():
        rows = labelled if kind in (GENRE, TAG) else film
        added = under_our_ids(theirs.links[kind], have[:0] if kind is TAG else have, rows)
        if kind.is_maker:
            added = _as_our_makers(added, have, theirs.name)
        elif kind is GENRE:
            added, others = in_our_vocabulary(added, have)
            note_count(notes, len(others), "Genre labels left out, as the main source has no such genre")
        links[kind] = pd.concat([have, added])
    links[TAG] = tags.joined(links[TAG])
    movies = _filled(ours.movies, theirs.movies, film)
    joined = Dataset.of(ours.name, movies, None, links, notes, _properties(ours, theirs, film))
    return replace(joined, ratings=ours.ratings)  # the movies' ids and order are as they were


def count_left_out(theirs: Dataset, film: Array, notes: list[str]) -> None:
    used = len(np.unique(film[film >= 0]))
    note_count(
        notes, len(theirs.movies) - used, f"Movies of {theirs.name} left out, as a further source adds none"
    )


def _filled(ours: pd.DataFrame, theirs: pd.DataFrame, rows: Array) -> pd.DataFrame:
    theirs = theirs.reindex(rows).set_axis(ours.index)  # -1 gives an empty row
    theirs["title"] = theirs["title"].mask(untitled(theirs))
    movies = ours.fillna({column: theirs[column] for column in MOVIE_COLUMNS.keys() - {"title", "aliases"}})
    movies["title"] = ours["title"].mask(untitled(ours) & theirs["title"].notna(), theirs["title"])
    names = zip(
        movies["title"].tolist(), ours["aliases"], theirs["title"].tolist(), theirs["aliases"], strict=True
    )
    movies["aliases"] = [
        other_titles(title, [*own, their_title, *others]) if isinstance(their_title, str) else own
        for title, own, their_title, others in names
    ]
    return movies


def _properties(ours: Dataset, theirs: Dataset, rows: Array) -> Properties:
    their_ids, properties = theirs.movies["movie_id"].tolist(), dict(ours.properties)
    for movie, row in zip(ours.movies["movie_id"].tolist(), rows.tolist(), strict=True):
        if row >= 0 and (added := theirs.properties.get(their_ids[row])):
            properties[movie] = added | properties.get(movie, {})
    return properties


def other_titles(title: str, names: list[str]) -> list[str]:
    """
    >>> other_titles("Seven", ["Se7en", "SEVEN", "se7en"])
    ['Se7en']
    """
    spelled = {title.casefold(): title}
    for name in names:
        spelled.setdefault(name.casefold(), name)
    return list(spelled.values())[1:]


def in_our_vocabulary(added: pd.DataFrame, have: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The links to genres that we have too, where "Family" becomes our "Children's"; and the other links."""
    if have.empty:
        return added, added[:0]

    def plain(name: str) -> str:
        spelled = re.sub(r"'s$|\W", "", name.casefold())
        return SAME_GENRE.get(spelled, spelled)

    ours = {plain(name): name for name in have["genre"].unique()}
    respelled = added["genre"].map({name: ours.get(plain(name)) for name in added["genre"].unique()})
    return added.assign(genre=respelled).dropna().drop_duplicates(), added[respelled.isna()]


def _as_our_makers(added: pd.DataFrame, have: pd.DataFrame, source: str) -> pd.DataFrame:
    """Two sources' ids for people mean nothing to each other, so a name decides who is already known."""
    if have.empty or added.empty:
        return added
    ours, theirs = (
        links.drop_duplicates("person_id").set_index("person_id")["name"] for links in (have, added)
    )
    # A name that two people have, in either source, decides nothing.
    unique = ours[~ours.duplicated(keep=False) & ~ours.isin(theirs[theirs.duplicated()])]
    if from_imdb := theirs.index.str.fullmatch(IMDB_PERSON).all():  # whose ids mean the same in both
        unique = unique[~unique.index.str.fullmatch(IMDB_PERSON)]
    known = added["name"].map(pd.Series(unique.index, unique.array)).astype("string")
    ids = added["person_id"]
    someone_else = (ids.map(ours).fillna(added["name"]) != added["name"]) & (not from_imdb)
    new = ids.mask(someone_else, f"{source}:" + ids)
    return added.assign(person_id=known.fillna(new)).drop_duplicates(["movie_id", "person_id"])
