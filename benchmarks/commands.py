"""Every command, through the command line, Python and HTTP, on each store and size.

python -m benchmarks.commands [embedded|neo4j]... [DATA SET]...
"""

import asyncio
import os
import subprocess
import sys
import time
from contextlib import nullcontext
from functools import partial
from itertools import count
from urllib.parse import urlencode

import numpy as np

from benchmarks import synthetic
from benchmarks.common import data, duration, environment_of, own_neo4j, scratch, seconds
from benchmarks.serving import drive, get, listening, post
from recommender import Recommender

SETS = ("ml-latest-small", "ml-1m-timed", "10m-shape", "32m-shape")
HEAP = "2g"


def process(server, home, *arguments):
    """The wall time and the peak memory of one command."""
    command = [sys.executable, "-m", "recommender", *map(str, arguments), "--home", home]
    started = time.perf_counter()
    child = subprocess.Popen(
        command, env=environment_of(server), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    notes = child.stderr.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(notes.decode())
    return time.perf_counter() - started, usage.ru_maxrss / 1e6


def questions(films):
    """Each as the command line, Python and HTTP ask it, given a number that varies the user and the film."""

    def film(n):
        return f"id:{films[n % len(films)].movie_id}"

    def words(n):
        return films[n % len(films)].title[:5]

    def asked(route, **query):
        return get(f"/api/{route}?{urlencode(query, doseq=True)}")

    return {
        "recommend USER": lambda n: (["recommend", n], lambda r: r.recommend(n), asked("recommend", user=n)),
        "recommend --like": lambda n: (
            ["recommend", "--like", film(n), "--like", film(n + 1)],
            lambda r: r.recommend(like=[film(n), film(n + 1)]),
            asked("recommend", like=[film(n), film(n + 1)]),
        ),
        "recommend --model next": lambda n: (
            ["recommend", n, "--model", "next"],
            lambda r: r.recommend(n, model="next"),
            asked("recommend", user=n, model="next"),
        ),
        "recommend for two": lambda n: (
            ["recommend", n, n + 1],
            lambda r: r.recommend(n, n + 1),
            asked("recommend", user=[n, n + 1]),
        ),
        "predict": lambda n: (
            ["predict", n, film(n)],
            lambda r: r.predict(n, film(n)),
            asked("predict", user=n, movie=film(n)),
        ),
        "similar": lambda n: (
            ["similar", film(n)],
            lambda r: r.similar(film(n)),
            asked("similar", movie=film(n)),
        ),
        "search": lambda n: (["search", words(n)], lambda r: r.search(words(n)), asked("search", q=words(n))),
        "taste": lambda n: (["taste", n], lambda r: r.taste(n), asked("taste", user=n)),
        "genres": lambda n: (
            ["genres", film(n)],
            lambda r: r.genres(film(n)),
            asked("genres", movie=film(n)),
        ),
        "rate": lambda n: (
            ["rate", "me", film(n), 3],
            lambda r: r.rate("me", film(n), 4),
            post("/api/rate", user="me", movie=film(n), stars=5),
        ),
        "export": lambda n: (["export", "me"], lambda r: r.export("me"), asked("export", user="me")),
        "status": lambda n: (["status"], lambda r: r.status(), asked("health")),
    }


def measure(name, server):
    folder = synthetic.folder_of(name) if name in synthetic.SHAPES else data(name)
    print(f"\n{name}, {'Neo4j' if server else 'embedded'}\n| Command | Command line | Python | HTTP |")
    with scratch() as home:

        def once(label, *arguments):
            spent, memory = process(server, home, *arguments)
            print(f"| {label} | {duration(spent)}, {memory:.2f} GB | | |", flush=True)

        once("load", "load", folder)
        once("train", "train")
        with (
            Recommender(home, server=server or "embedded") as recommender,
            listening("recommender", "serve", "--home", home, environment=environment_of(server)) as port,
        ):
            films = recommender.recommend(n=1000, reasons=False)
            for label, ask in questions(films).items():
                numbers = count(1)
                by_command = np.median([process(server, home, *ask(next(numbers))[0])[0] for _ in range(3)])
                calls = [partial(ask(next(numbers))[1], recommender) for _ in range(60)]
                in_python = np.median(list(map(seconds, calls)))
                _, times, errors = asyncio.run(
                    drive(port, iter([ask(next(numbers))[2] for _ in range(60)]), 1)
                )
                assert not errors, errors[0]
                figures = map(duration, (by_command, in_python, np.median(times)))
                print(f"| {label} | {' | '.join(figures)} |", flush=True)
        films.to_frame()[["title", "year"]].assign(rating=4).to_csv(home / "typed.csv", index=False)
        once("import, 1,000 films", "import", home / "typed.csv", "--user", "importer")
        if name not in synthetic.SHAPES:
            once("recommend --all --no-reasons", "recommend", "--all", "--no-reasons", "--format", "csv")
            once("recommend --all", "recommend", "--all", "--format", "csv")
            once("evaluate likes, one split", "evaluate", "likes", "--repeats", 1)


def main(arguments):
    for store in [store for store in ("embedded", "neo4j") if store in arguments] or ("embedded", "neo4j"):
        for name in [name for name in SETS if name in arguments] or SETS:
            with own_neo4j(HEAP) if store == "neo4j" else nullcontext() as server:
                measure(name, server)


if __name__ == "__main__":
    main(sys.argv[1:])
