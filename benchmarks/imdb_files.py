"""Generated files in IMDb's layout and of its size: 12 million titles and 96 million credits.

Every hundredth title is a film, and its number is 100 times its id in `synthetic`'s catalogues.
"""

import gzip

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from platformdirs import user_cache_path

from benchmarks.synthetic import FILM_EVERY, GENRES, made_up_words

TITLES, PEOPLE, CREDITS, VOTED, CHUNK = 12_000_000, 15_000_000, 8, 0.13, 500_000
JOBS = ["actor"] * 4 + ["actress"] * 3 + ["self", "director", "writer", "producer"]


def folder():
    """Written once, and kept in the cache folder."""
    path = user_cache_path("reelgraph", appauthor=False) / "benchmarks" / "imdb-shape"
    if not (path / "done").exists():
        path.mkdir(parents=True, exist_ok=True)
        for name, (rows, make) in FILES.items():
            with gzip.open(path / f"{name}.tsv.gz", "wb", compresslevel=1) as file:
                for first in range(0, rows, CHUNK):
                    table = pa.table(make(np.arange(first, first + CHUNK) + 1, np.random.default_rng(first)))
                    file.write(b"" if first else "\t".join(table.column_names).encode() + b"\n")
                    options = pyarrow.csv.WriteOptions(
                        include_header=False, delimiter="\t", quoting_style="none"
                    )
                    pyarrow.csv.write_csv(table, text := pa.BufferOutputStream(), options)
                    file.write(text.getvalue())
        (path / "done").touch()
    return path


def ids(prefix, numbers):
    return pc.binary_join_element_wise(prefix, pc.utf8_lpad(pa.array(numbers).cast(pa.string()), 7, "0"), "")


def drawn(choices, size, rng, several=1, between=" "):
    columns = [pa.array(choices).take(rng.integers(len(choices), size=size)) for _ in range(several)]
    return pc.binary_join_element_wise(*columns, between)


def people(titles, rng):
    """Films draw on half a million people, a few of whom are in many."""
    of_films = (500_000 * rng.random(len(titles)) ** 2.5).astype(int) * 30
    return ids("nm", 1 + np.where(titles % FILM_EVERY, rng.integers(PEOPLE, size=len(titles)), of_films))


def basics(titles, rng):
    size, is_film = len(titles), titles % FILM_EVERY == 0
    names = drawn(WORDS, size, rng, 3)
    years = np.where(titles > 87_000 * FILM_EVERY, 2015, 1930)
    return {
        "tconst": ids("tt", titles),
        "titleType": np.where(is_film, "movie", "tvEpisode"),
        "primaryTitle": names,
        "originalTitle": names,
        "isAdult": np.zeros(size, int),
        "startYear": rng.integers(years, 2027),
        "endYear": drawn([r"\N"], size, rng),
        "runtimeMinutes": rng.integers(70, 170, size),
        "genres": drawn([*GENRES, "Biography", "Family"], size, rng, 2, ","),
    }


def ratings(titles, rng):
    titles = titles[(titles % FILM_EVERY == 0) | (rng.random(len(titles)) < VOTED)]
    logs = rng.normal(np.where(titles % FILM_EVERY, 3.3, 6.5), np.where(titles % FILM_EVERY, 1.8, 2.3))
    votes = np.exp(logs).clip(5, 3_000_000).astype(int)
    return {
        "tconst": ids("tt", titles),
        "averageRating": rng.integers(20, 95, len(titles)) / 10,
        "numVotes": votes,
    }


def crew(titles, rng):
    return {"tconst": ids("tt", titles), "directors": people(titles, rng), "writers": people(titles, rng)}


def principals(titles, rng):
    """A film has twice the credits of the average title."""
    counts = np.where(titles % FILM_EVERY, CREDITS, 2 * CREDITS)
    titles, size = titles.repeat(counts), counts.sum()
    return {
        "tconst": ids("tt", titles),
        "ordering": np.arange(size) - (np.cumsum(counts) - counts).repeat(counts) + 1,
        "nconst": people(titles, rng),
        "category": drawn(JOBS, size, rng),
        "job": drawn([r"\N"], size, rng),
        "characters": drawn(WORDS, size, rng, 2),
    }


def names(numbers, rng):
    size = len(numbers)
    return {
        "nconst": ids("nm", numbers),
        "primaryName": drawn(WORDS, size, rng, 2),
        "birthYear": drawn([r"\N"], size, rng),
        "deathYear": drawn([r"\N"], size, rng),
        "primaryProfession": drawn(JOBS, size, rng, 2, ","),
        "knownForTitles": pc.binary_join_element_wise(*[ids("tt", rng.integers(TITLES, size=size))] * 2, ","),
    }


WORDS = made_up_words(np.random.default_rng(0))
FILES = {
    "title.basics": (TITLES, basics),
    "title.ratings": (TITLES, ratings),
    "title.crew": (TITLES, crew),
    "title.principals": (TITLES, principals),
    "name.basics": (PEOPLE, names),
}
