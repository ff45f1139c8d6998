"""What IMDb says of each film itself. A movie's id is its IMDb id."""

from __future__ import annotations

from typing import NamedTuple

import pandas as pd

from loader.formats import facts
from loader.formats.assemble import listed
from loader.formats.imdb.files import Folder, rows_of

FILMS = ("movie", "tvMovie")
# Unless told otherwise, a film is well known with this share of the most voted title's votes.
# In IMDb's own files that is about 1,000.
WELL_KNOWN = 1 / 3000
BASICS = ["titleType", "primaryTitle", "originalTitle", "isAdult", "startYear", "runtimeMinutes", "genres"]


class Titles(NamedTuple):
    movies: pd.DataFrame  # as `Dataset.movies`, and `is_known`, which marks the films with enough votes
    genres: pd.DataFrame
    min_votes: int


def read(folder: Folder, imdb_ids: pd.Series[str], min_votes: int | None) -> Titles:
    """These titles, and every film with `min_votes` or more. A missing file leaves its columns empty."""
    votes = rows_of(folder.ratings, "tconst", None, ["averageRating", "numVotes"]).drop_duplicates("tconst")
    counts = votes["numVotes"].fillna(0)
    if min_votes is None:
        min_votes = max(round(counts.to_numpy().max(initial=0) * WELL_KNOWN), 1)
    ours = ("tt" + imdb_ids).drop_duplicates()
    basics = rows_of(folder.basics, "tconst", pd.concat([ours, votes["tconst"][counts >= min_votes]]), BASICS)
    rows = (
        basics.drop_duplicates("tconst").merge(ours.to_frame("tconst"), how="outer").merge(votes, how="left")
    )

    is_film = rows["titleType"].isin(FILMS) & rows["primaryTitle"].notna()
    rows["is_known"] = (
        is_film & (rows["isAdult"].fillna("0") == "0") & (rows["numVotes"].fillna(0) >= min_votes)
    )
    # Where our id leads to a series or an episode, that title and runtime would be wrong for a film.
    rows.loc[rows["titleType"].str.contains("Series|Episode|Game").fillna(False), BASICS] = None
    rows = rows[rows["is_known"] | rows["tconst"].isin(ours)].reset_index(drop=True)

    ids, titles = rows["tconst"].str.removeprefix("tt"), rows["primaryTitle"]
    originals = rows["originalTitle"].where(rows["originalTitle"] != titles).to_numpy(object, na_value="")
    movies = {
        "movie_id": ids,
        "title": titles.fillna(ids),
        "year": pd.to_numeric(rows["startYear"], errors="coerce"),
        "imdb_id": ids,
        "aliases": [[title] if title else [] for title in originals],
        "runtime": facts.parsed("runtime", rows["runtimeMinutes"]),
        "votes": rows["numVotes"].where(rows["numVotes"] > 0),
        "average": rows["averageRating"],
        "is_known": rows["is_known"].astype(bool),
    }
    return Titles(pd.DataFrame(movies), listed(ids, rows["genres"].fillna(""), ",", "genre"), min_votes)
