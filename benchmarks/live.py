"""A service that takes events while it answers: what `add` costs, and who waits for whom.

python -m benchmarks.live [adding|mixed|heavy]...
"""

import asyncio
import subprocess
import sys
import threading
import time
from contextlib import nullcontext
from itertools import count

import httpx
import numpy as np
import pandas as pd

from benchmarks import synthetic
from benchmarks.common import data, duration, environment_of, own_neo4j, row, scratch, seconds
from benchmarks.serving import CLIENTS, USERS, drive, get, listening, post
from recommender import Recommender

EVENTS, HEAVY_ROWS = 10_000, 100_000


def batch(users, movies, seed):
    """Half ratings and half views, of well-known films. A twentieth are by new users."""
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "user": rng.integers(1, users * 1.05, EVENTS),
            "movie_id": rng.choice(movies, EVENTS),
            "rating": np.where(rng.random(EVENTS) < 0.5, rng.integers(1, 6, EVENTS), np.nan),
            "timestamp": 18 * 10**8 + seed * EVENTS + np.arange(EVENTS),
        }
    )


def adding():
    row("Store", "Data", "10,000 events", "The same, as a command", "One event", "One film")
    for store in ("Embedded", "Neo4j"):
        for source in (data("ml-1m"), synthetic.folder_of("10m-shape")):
            with own_neo4j() if store == "Neo4j" else nullcontext() as server, scratch() as home:
                row(store, source.name, *map(duration, costs(source, server, home)))


def costs(source, server, home):
    with Recommender(home, server=server or "embedded") as films:
        users = films.load(source)[0].users
        films.train()
        movies, numbers = [film.movie_id for film in films.recommend(model="popular", n=3000)], count()
        paths = [home / f"{number}.csv" for number in range(9)]
        for number, path in enumerate(paths):
            batch(users, movies, number).to_csv(path, index=False)
        films.add(paths.pop())  # to warm up
        films.add([{"movie_id": "first", "title": "First"}])

        def command():
            line = [sys.executable, "-m", "recommender", "add", paths.pop(), "--home", home]
            subprocess.run(line, env=environment_of(server), check=True, capture_output=True)

        return (
            seconds(lambda: films.add(paths.pop()), 5),
            seconds(command, 3),
            seconds(lambda: films.add([{"user": next(numbers) + 1, "movie_id": movies[0]}]), 51),
            seconds(lambda: films.add([{"title": f"New {next(numbers)}", "genres": "Drama"}]), 3),
        )


def under_load(work, meanwhile):
    """32 clients, of whose requests a fifth are writes, for as long as `meanwhile` takes."""
    with own_neo4j() as server, scratch() as home, Recommender(home / "other", server=server) as films:
        films.load(data("ml-1m"))
        films.train()
        movies, rng = [film.movie_id for film in films.recommend(n=3000)], np.random.default_rng(0)
        views, rated, done = [], set(), threading.Event()

        def requests():
            for number in count(len(views)):
                if done.is_set():
                    return
                user, movie, guest = (
                    int(rng.integers(1, USERS + 1)),
                    rng.choice(movies),
                    f"guest{number % CLIENTS}",
                )
                views.append((user, movie, 19 * 10**8 + number))
                yield post("/api/add", events=[{"user": user, "movie_id": movie, "timestamp": views[-1][2]}])
                rated.add((guest, movie))
                yield post("/api/rate", user=guest, movie_id=movie, stars=4)
                yield from (get(f"/api/recommend?user={rng.integers(1, USERS + 1)}") for _ in range(8))

        def command(*arguments):
            line = [sys.executable, "-m", "recommender", *arguments, "--home", films.home]
            subprocess.run(line, env=environment_of(server), check=True, capture_output=True)

        def beside():
            try:
                meanwhile(port, command, home, movies)
            finally:
                done.set()

        with listening("recommender", "serve", "--home", home, environment=environment_of(server)) as port:
            stream = requests()
            asyncio.run(drive(port, stream, seconds=15))  # to warm up
            (thread := threading.Thread(target=beside)).start()
            started = time.perf_counter()
            rate, times, errors = asyncio.run(drive(port, stream, seconds=np.inf))
            took = time.perf_counter() - started
            thread.join()
        held = (
            films.store.held(str(user), [movie]).events.get((str(user), movie), [])
            for user, movie, _ in views
        )
        lost = sum((None, view[2]) not in events for view, events in zip(views, held, strict=True))
        lost += sum(films.store.history(guest).get(movie) != 4 for guest, movie in rated)
        p50, p99 = np.percentile(times, [50, 99])
        figures = duration(p50), duration(p99), f"{p99 / p50:.1f}", duration(max(times))
        row(
            work,
            duration(took),
            f"{rate:.0f}",
            *figures,
            f"{len(errors)} of {len(times):,}",
            lost,
            *errors[:1],
        )


def add_and_train(port, command, folder, movies):
    batch(USERS, movies, 0).to_csv(folder / "events.csv", index=False)
    (folder / "movies.csv").write_text("movie id,title,genres\nnew,Anora (2024),Comedy|Drama\n")
    time.sleep(5)
    command("add", folder / "events.csv", folder / "movies.csv")
    command("train")
    time.sleep(5)


def one_heavy_person(port, command, folder, movies):
    titles = [f"id:{movie}" for movie in movies]
    table = pd.DataFrame({"title": [f"Unknown film {at}" for at in range(HEAVY_ROWS)], "rating": 4})
    with httpx.Client(base_url=f"http://127.0.0.1:{port}/api", timeout=900) as api:
        upload = {"file": ("films.csv", table.to_csv(index=False).encode())}
        api.post("import", data={"user": "heavy"}, files=upload).raise_for_status()
        for title in titles[:10]:
            api.post("rate", json={"user": "heavy", "movie": title, "stars": 5}).raise_for_status()
            api.get("recommend?user=heavy").raise_for_status()


PARTS = {
    "adding": adding,
    "mixed": lambda: under_load("An `add` of 10,000 events and a film, then a `train`", add_and_train),
    "heavy": lambda: under_load("One person imports 100,000 rows, rates and asks", one_heavy_person),
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
