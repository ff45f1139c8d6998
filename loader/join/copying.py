"""Copies what another source says of a film to ours, wherever ours says nothing."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from loader.core.dataset import Dataset
from loader.core.notes import note_count
from loader.core.packed import Array
from loader.core.properties import Properties
from loader.core.schema import MOVIE_COLUMNS, Kind
from loader.formats.assemble import positions
from loader.join.linking import untitled


def copied(ours: Dataset, theirs: Dataset, film: Array, labelled: Array, notes: list[str]) -> Dataset:
    """Ours, filled in. Each of our movies takes its description and credits from the row of theirs that
    `film` gives for it, and its genres from the row that `labelled` gives.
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
        if kind.is_maker:
            added = _as_our_makers(under_our_ids(theirs.links[kind], have, film), have, theirs.name)
        else:
            added = _in_our_vocabulary(kind, under_our_ids(theirs.links[kind], have, labelled), have, notes)
        links[kind] = pd.concat([have, added])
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
        _other_titles(title, [*own, their_title, *others]) if isinstance(their_title, str) else own
        for title, own, their_title, others in names
    ]
    return movies


def _properties(ours: Dataset, theirs: Dataset, rows: Array) -> Properties:
    their_ids, properties = theirs.movies["movie_id"].tolist(), dict(ours.properties)
    for movie, row in zip(ours.movies["movie_id"].tolist(), rows.tolist(), strict=True):
        if row >= 0 and (added := theirs.properties.get(their_ids[row])):
            properties[movie] = added | properties.get(movie, {})
    return properties


def _other_titles(title: str, names: list[str]) -> list[str]:
    """
    >>> _other_titles("Seven", ["Se7en", "SEVEN", "se7en"])
    ['Se7en']
    """
    spelled = {title.casefold(): title}
    for name in names:
        spelled.setdefault(name.casefold(), name)
    return list(spelled.values())[1:]


def _in_our_vocabulary(kind: Kind, added: pd.DataFrame, have: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The genre "Children" becomes "Children's" where that is ours."""
    if have.empty:
        return added

    def plain(name: str) -> str:
        return re.sub(r"'s$|\W", "", name.casefold())

    ours = {plain(name): name for name in have[kind.name].unique()}
    respelled = added[kind.name].map({name: ours.get(plain(name)) for name in added[kind.name].unique()})
    lost = respelled.isna().sum()
    note_count(notes, lost, f"{kind.label} labels left out, as the main source has no such {kind.name}")
    return added.assign(**{kind.name: respelled}).dropna().drop_duplicates()


def _as_our_makers(added: pd.DataFrame, have: pd.DataFrame, source: str) -> pd.DataFrame:
    """Two sources' ids for people mean nothing to each other, so a name decides who is already known."""
    if have.empty or added.empty:
        return added
    ours, theirs = (
        links.drop_duplicates("person_id").set_index("person_id")["name"] for links in (have, added)
    )
    # A name that two people have, in either source, decides nothing.
    unique = ours[~ours.duplicated(keep=False) & ~ours.isin(theirs[theirs.duplicated()])]
    known = added["name"].map(pd.Series(unique.index, unique.array)).astype("string")
    ids = added["person_id"]
    someone_else = ids.map(ours).fillna(added["name"]) != added["name"]
    new = ids.mask(someone_else, f"{source}:" + ids)
    return added.assign(person_id=known.fillna(new)).drop_duplicates(["movie_id", "person_id"])
