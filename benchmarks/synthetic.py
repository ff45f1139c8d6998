"""Generated ratings in ML-32M's layout, shaped like the large MovieLens sets: long tails, planted tastes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from platformdirs import user_cache_path

SHAPES = {
    "10m-shape": (70_000, 10_700, 10_000_000),
    "32m-shape": (200_000, 87_000, 32_000_000),
    "netflix-shape": (480_000, 18_000, 100_000_000),
}
PART = 1_000_000  # ratings in a file, where there are more than any MovieLens set has
GENRES = "Action Adventure Animation Children Comedy Crime Documentary Drama Fantasy Film-Noir Horror Musical"
GENRES = np.array(f"{GENRES} Mystery Romance Sci-Fi Thriller War Western".split())
NICHES, TRAITS = 300, 8
FILM_EVERY = 100  # a film's IMDb id is this times its own
TAGGED = 16  # one rating in so many has a tag too, as in ML-32M


def folder_of(name):
    """Written once, and kept in the cache folder."""
    folder = user_cache_path("reelgraph", appauthor=False) / "benchmarks" / name
    if not (folder / "links.csv").exists():
        write(folder, *SHAPES[name])
    return folder


def made_up_words(rng):
    return ["".join(letters).title() for letters in rng.choice(list("aaeeiioubcdfghklmnprstv"), (20_000, 6))]


def write(folder: Path, users, movies, ratings):
    rng = np.random.default_rng(0)
    folder.mkdir(parents=True, exist_ok=True)
    niche = np.sort(rng.integers(NICHES, size=movies))
    fame = np.cumsum(
        (rng.permutation(movies) + 400.0) ** -2.1
    )  # a tenth of 87,000 films get 93% of the ratings
    edges = np.concatenate([[0], fame])[np.searchsorted(niche, np.arange(NICHES + 1))]

    # Half of a user's films are anyone's, and half are from three niches of their own.
    user = np.repeat(
        np.arange(users),
        20 + (rng.lognormal(0, 1.25, users) * 0.95 * ratings / users).clip(0, 40_000).astype(int),
    )
    own = rng.choice(NICHES, (users, 3), p=np.diff(edges) / fame[-1])[user, rng.integers(3, size=len(user))]
    draw = rng.random(len(user))
    draw = np.where(rng.random(len(user)) < 0.5, draw * fame[-1], edges[own] + draw * np.diff(edges)[own])
    pairs = np.sort(user * movies + np.searchsorted(fame, draw).clip(0, movies - 1))
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    user, movie = np.divmod(pairs[rng.random(len(pairs)) < ratings / len(pairs)], movies)

    stars = (
        3.5
        + rng.normal(0, 0.4, users)[user]
        + rng.normal(0, 0.4, movies)[movie]
        + rng.normal(0, 0.7, len(user))
    )
    for _ in range(TRAITS):
        stars += (
            rng.normal(0, 0.45, users)[user]
            * (rng.normal(0, 0.3, NICHES)[niche] + rng.normal(0, 0.2, movies))[movie]
        )
    table = {
        "userId": user + 1,
        "movieId": movie + 1,
        "rating": (np.round(stars * 2) / 2).clip(0.5, 5),
        "timestamp": rng.integers(8 * 10**8, 17 * 10**8, len(user)),
    }
    if in_parts := ratings > 50 * PART:  # by time, as a service writes them, so each has most of the users
        for number, rows in enumerate(np.array_split(table["timestamp"].argsort(), ratings // PART)):
            part = pa.table({name: column[rows] for name, column in table.items()})
            pyarrow.parquet.write_table(part, folder / f"ratings-{number:03}.parquet")
    else:
        options = pyarrow.csv.WriteOptions(quoting_header="none")
        pyarrow.csv.write_csv(pa.table(table), folder / "ratings.csv", options)

    words = made_up_words(rng)
    names = zip(
        rng.choice(words, movies), rng.choice(words, movies), rng.integers(1930, 2024, movies), strict=True
    )
    genres = zip(GENRES[niche % len(GENRES)], rng.choice(GENRES, movies), strict=True)
    catalogue = {
        "movieId": np.arange(movies) + 1,
        "title": [f"{first} {second} ({year})" for first, second, year in names],
        "genres": ["|".join(sorted({*pair})) for pair in genres],
    }
    pd.DataFrame(catalogue).to_csv(folder / "movies.csv", index=False)

    if not in_parts:
        tags = pd.DataFrame(table).iloc[::TAGGED].drop(columns="rating")
        # A niche has its usual tags, and there is a long tail of others.
        numbers = niche[movie[::TAGGED]] * 50 + rng.zipf(1.25, len(tags)) % 150_000
        first, second = (np.array(words)[part % len(words)] for part in (numbers, numbers // 7))
        tags.assign(tag=np.char.add(np.char.add(first, " "), second)).to_csv(folder / "tags.csv", index=False)
    ids = catalogue["movieId"]
    pd.DataFrame({"movieId": ids, "imdbId": ids * FILM_EVERY}).to_csv(folder / "links.csv", index=False)
