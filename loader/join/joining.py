"""Adds what other sources know about the same films. It adds no movies and no ratings.

`linking` says which of their movies is which of ours, and `copying` copies along that link. IMDb's files are
read last, once the other sources have said which IMDb ids are wanted.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from loader.core.dataset import Dataset
from loader.core.notes import note_count
from loader.formats.assemble import Source
from loader.formats.imdb.files import Folder
from loader.join.copying import copied, count_left_out
from loader.join.imdb import with_imdb
from loader.join.linking import by_description, by_id, share_ids, untitled
from loader.join.mending import can_mend, fetch_catalogue, mended, with_vetted_credits, without_credits


def join(
    main: Source,
    extras: Sequence[Source],
    imdb_folder: Folder | None,
    fetch: Callable[[str], Source],
    *,
    unmended: bool,
) -> Dataset:
    """The main source with what the extras add. Their order does not matter."""
    hetrec = next((source for source in (main, *extras) if source.doubtful), None)
    if hetrec and not unmended:
        # Bare ids take their titles from HetRec, so they need the catalogue as much as HetRec itself does.
        relies = main.doubtful or (untitled(main.dataset.movies).mean() > 0.5 and share_ids(main, hetrec))
        if relies and not any(can_mend(main, extra) for extra in extras):
            extras = [*extras, fetch_catalogue(hetrec, fetch)]
        main, *extras = with_vetted_credits([main, *extras])
    name = " + ".join(source.dataset.name for source in (main, *extras))
    if imdb_folder:
        main, *extras = (without_credits(source) if source.doubtful else source for source in (main, *extras))
    # Titles and IMDb ids come first, so that credits have the most to be checked against.
    extras = sorted(extras, key=_precedence)
    if main.doubtful:
        catalogues = [] if unmended else [extra for extra in extras if can_mend(main, extra)]
        extras = [extra for extra in extras if not any(extra is each for each in catalogues)]
        main = mended(main, catalogues)
    dataset = main.dataset
    for extra in extras:
        dataset = add(replace(main, dataset=dataset), extra)
    dataset = replace(dataset, name=name)
    return with_imdb(dataset, imdb_folder, renaming=not main.is_own) if imdb_folder else dataset


def add(main: Source, extra: Source) -> Dataset:
    """Fill what the main source lacks from one extra."""
    ours, theirs = main.dataset, extra.dataset
    notes = [*ours.notes, *theirs.notes]
    same_id = by_id(ours.movies, theirs.movies) if share_ids(main, extra) else np.full(len(ours.movies), -1)
    film = labelled = by_description(ours.movies, extra, same_id)
    if extra.doubtful:
        # HetRec's genres and tags belong to the id, whichever film it describes there.
        described_once = ~theirs.movies["imdb_id"].duplicated(keep=False).to_numpy()
        labelled = np.where(same_id >= 0, same_id, np.where(described_once[film], film, -1))
        unchecked = (untitled(ours.movies) & (same_id >= 0)).sum()
        note_count(notes, unchecked, "Movies named by HetRec alone, which is wrong for about one in ten")
    note_count(notes, (film < 0).sum(), f"Movies that gain nothing, as {theirs.name} does not describe them")
    count_left_out(theirs, film, notes)
    return copied(ours, theirs, film, labelled, notes)


def _precedence(source: Source) -> tuple[bool, bool, int, int, str]:
    movies = source.dataset.movies
    linked = int(movies["imdb_id"].count())
    return source.doubtful, bool(untitled(movies).all()), -linked, -len(movies), source.dataset.name
