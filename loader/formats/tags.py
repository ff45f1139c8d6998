"""Tags, from a source's keywords or from what its users typed."""

from __future__ import annotations

import pandas as pd

from loader.core.notes import note_count
from loader.formats.assemble import listed
from loader.formats.facts import unbracketed

MOST = 50  # tags of a film. ML-32M has thousands for some, nearly all typed by one user.
LONGEST = 60  # characters; beyond that it is a comment
# What users note for themselves: where a film is, whether they saw it, and how good it was.
PRIVATE = (
    r".*\b(dvds?|vhs|betamax|divx\d?|blu-?ray|bd-(r|video)|dvr|tivo|netflix|netwatch|clearplay|clv|avi|70mm"
    r"|bibliothek|corv(allis)?|oppl|watchlist|to[ -](see|watch|rent|own|buy)|must see|own it|on computer"
    r"|can't remember|\d+ ratings|imdb|afi 100|(seen|watched) (\d+|at|in|on|more)|easily confused)\b.*"
    r"|own(ed)?|seen|want|get|my movies|library|r|pg-?(13)?|g|below r|(\d|10)([.,/]\d+)?"
    r"|(very |not )?(good|great|bad|boring|stupid|interesting|(over|under)rated)( movie| film)?"
)


def keywords(ids: pd.Series[str], lists: pd.Series[str]) -> pd.DataFrame:
    """Commas separate only where nothing else does, as "paris, france" is one keyword."""
    lists = unbracketed(lists)
    return listed(ids, lists, "[|;]" if lists.str.contains("[|;]").any() else ",", "tag").assign(
        weight=1, users=0
    )


def typed_by_users(
    ids: pd.Series[str], texts: pd.Series[str], notes: list[str], uses: object = 1
) -> pd.DataFrame:
    """A row for each tag that says something of its film. `uses` is how many users a row stands for."""
    links = pd.DataFrame({"movie_id": ids, "tag": texts, "weight": uses, "users": uses})
    is_private = texts.str.lower().str.strip().str.fullmatch(PRIVATE).to_numpy(bool)
    note_count(notes, is_private.sum(), 'Tags left out as private notes, such as "seen 2008"')
    return links[~is_private]


def joined(links: pd.DataFrame) -> pd.DataFrame:
    """Several sources' tags, each once. Two may have the same users, so those are not added up."""
    parts = links.assign(weight=links["weight"] - links["users"]).groupby(["movie_id", "tag"], as_index=False)
    most = parts[["weight", "users"]].max()
    return most.assign(weight=most["weight"] + most["users"])


def merged(links: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Each film's most used tags, once each and in lower case, with their weights added up."""
    names = links["tag"].astype("string").str.lower().str.replace(r'[\s|;"]+', " ", regex=True).str.strip()
    links = links.assign(tag=names, weight=links["weight"].fillna(1), users=links["users"].fillna(0))[
        names != ""
    ]
    links = links.groupby(["movie_id", "tag"], as_index=False, sort=False, observed=True)[
        ["weight", "users"]
    ].sum()
    films = links.groupby("tag")["weight"].transform("size")
    ranked = links.assign(films=films)[links["tag"].str.len() <= LONGEST]
    ranked = ranked.sort_values(["weight", "films", "tag"], ascending=[False, False, True])
    kept = ranked.groupby("movie_id", observed=True).head(MOST).drop(columns="films")
    what = f"Tags left out, as they are long comments or not among their film's {MOST} most used"
    note_count(notes, len(links) - len(kept), what)
    return kept
