"""Directors and leading actors. A movie's id is its IMDb id, and a person's is IMDb's: nm0000631."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd

from loader.core.notes import note_count
from loader.core.schema import ACTOR, DIRECTOR, Kind
from loader.formats.assemble import listed
from loader.formats.imdb.files import Folder, rows_of

ACTING = ("actor", "actress")


def read(folder: Folder, imdb_ids: pd.Series[str], notes: list[str]) -> dict[Kind, pd.DataFrame]:
    films = "tt" + imdb_ids
    with ThreadPoolExecutor(1) as pool:
        directing = pool.submit(_directors, folder.crew, films)
        actors, directors = _actors(folder.principals, films, notes), directing.result()
    people = pd.concat([actors["person_id"], directors["person_id"]])

    makers = rows_of(folder.names, "nconst", people, ["primaryName"])
    names = makers.dropna().drop_duplicates("nconst").set_index("nconst")["primaryName"]
    nameless = people.nunique() - len(names)
    note_count(notes, nameless, f"People who are not in {folder.names.name}, and have their id for a name")
    for links in (actors, directors):
        links["name"] = links["person_id"].map(names).astype("string").fillna(links["person_id"])
    return {ACTOR: actors, DIRECTOR: directors}


def _directors(path: Path, films: pd.Series[str]) -> pd.DataFrame:
    rows = rows_of(path, "tconst", films, ["directors"]).dropna()
    return listed(rows["tconst"].str.removeprefix("tt"), rows["directors"], ",", "person_id")


def _actors(path: Path, films: pd.Series[str], notes: list[str]) -> pd.DataFrame:
    rows = rows_of(path, "tconst", films, ["ordering", "nconst", "category"])
    acting = rows["category"].isin(ACTING) & rows["nconst"].notna()
    note_count(notes, (~acting).sum(), f"Credits in {path.name} left out, as not an actor's or actress's")
    roles = rows[acting].sort_values("ordering", kind="stable")
    cast = roles.drop_duplicates(["tconst", "nconst"])
    note_count(notes, len(roles) - len(cast), "Further roles of an actor in one film, merged with the first")
    return pd.DataFrame(
        {
            "movie_id": cast["tconst"].str.removeprefix("tt"),
            "person_id": cast["nconst"],
            "billing": cast.groupby("tconst").cumcount() + 1,  # `ordering` counts crew and further roles too
        }
    )
