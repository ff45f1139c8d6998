"""Training on a Dask cluster: its lists and time beside local training's, and its memory at scale.

`python -m benchmarks.cluster [agreement] [ratio] [netflix]`. Bytes are those that crossed loopback.
"""

import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
from distributed import Client

from benchmarks.common import data, duration, environment_of, own_neo4j, row, scratch, timed
from benchmarks.dask_processes import own_cluster
from benchmarks.synthetic import folder_of
from loader import sources
from recommender import Recommender, cluster
from recommender.models.numerics.blocks import Blocks
from recommender.models.registry import MODELS


def peak():
    """`getrusage` would count the parent's too."""
    kibibytes = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    return f"{int(kibibytes) / 2**20:.2f} GiB"


def measure_passes():
    """By the name of each pass: how often it ran, and its seconds and bytes in all."""
    passes = defaultdict(lambda: [0, 0.0, 0])

    def counted(method, name_of):
        def run(self, *arguments, **options):
            before = psutil.net_io_counters(pernic=True)["lo"].bytes_sent
            result, seconds = timed(lambda: method(self, *arguments, **options))
            own = passes[name_of(arguments)]
            moved = psutil.net_io_counters(pernic=True)["lo"].bytes_sent - before
            own[:] = own[0] + 1, own[1] + seconds, own[2] + moved
            return result

        return run

    def name(function):
        return f"{getattr(function, '__module__', '').removeprefix('recommender.')}.{cluster._name(function)}"

    for method, at in [("map", 0), ("sum", 0), ("joined", 1), ("solved", 0)]:
        setattr(
            Blocks, method, counted(getattr(Blocks, method), lambda arguments, at=at: name(arguments[at]))
        )
    return passes


def child(verb, home, argument=None):
    with Recommender(home, server="embedded") as recommender:
        passes = measure_passes()
        _, seconds = timed(
            lambda: recommender.load(argument) if verb == "load" else recommender.train(cluster=argument)
        )
        row(verb, "on the cluster" if verb == "train" and argument else "here", duration(seconds), peak())
    for name, (times, seconds, moved) in passes.items() if argument else ():
        if seconds > 1 or moved > 10**7:
            row("", name, times, duration(seconds), f"{moved / times / 1e6:,.0f} MB each")


def run(*arguments):
    started = time.perf_counter()
    command = [sys.executable, "-m", "benchmarks.cluster", "child", *arguments]
    subprocess.run(command, env=environment_of(None), check=True)
    return time.perf_counter() - started


def warm_up(folder, address):
    """So that no time has the compiling or the imports in it."""
    with Recommender(folder / "warm", server="embedded") as recommender:
        recommender.load("sample")
        recommender.train()
        recommender.train(cluster=address)


def lists_and_figures(recommender, hidden):
    """By model, each user's top ten; and NDCG@10 of the hidden likes, or RMSE, with its standard error."""
    likes, lists, figures = hidden[hidden["rating"] >= 4].groupby("user")["movie_id"].agg(set), {}, {}
    gains = 1 / np.log2(np.arange(2, 12))
    for model in MODELS:
        rows = recommender.recommend_all(model=model, reasons=False).to_frame()
        own = lists[model] = rows.groupby("user")["movie_id"].agg(list)
        found = [
            sum(gain for gain, movie in zip(gains, own[user], strict=False) if movie in liked)
            / gains[: len(liked)].sum()
            for user, liked in likes.items()
        ]
        figures[model] = np.mean(found), np.std(found) / len(found) ** 0.5
    some = hidden[::10]
    squares = (
        recommender.predict(pairs=some[["user", "movie_id"]]).to_frame()["stars"] - some["rating"].to_numpy()
    ) ** 2
    return lists, figures | {"RMSE": (squares.mean() ** 0.5, squares.sem() / 2 / squares.mean() ** 0.5)}


def agreement():
    """ML-1M with HetRec's people, less a fifth of its ratings."""
    dataset = sources.read(data("ml-1m-timed"), [data("hetrec")], cache=Path(tempfile.gettempdir()))
    is_hidden = np.random.default_rng(0).random(len(dataset.ratings)) < 0.2
    hidden = (
        dataset.ratings[is_hidden]
        .astype({"user_id": str, "movie_id": str})
        .rename(columns={"user_id": "user"})
    )
    rest, here = replace(dataset, ratings=dataset.ratings[~is_hidden]), None
    with scratch() as folder, own_cluster(folder, 2) as processes, own_neo4j() as neo4j:
        for server, address in [
            ("embedded", None),
            ("embedded", processes.address),
            (neo4j, processes.address),
        ]:
            with Recommender(folder / "home", server=server) as recommender:
                recommender.store.load(rest, list, lambda dropped: None, replace=True)
                recommender.train(cluster=address)
                lists, figures = lists_and_figures(recommender, hidden)
                here = here or lists
                same = {
                    name: f"{(own.map(set) == here[name].map(set)).mean():.2%} same, "
                    for name, own in lists.items()
                }
                cells = (
                    f"{name} {same.get(name, '')}{value:.4f} ± {error:.4f}"
                    for name, (value, error) in figures.items()
                )
                row(recommender.store.name, "on the cluster" if address else "here", *cells)


def ratio():
    with scratch() as folder, own_cluster(folder, 2) as processes:
        run("load", folder / "home", folder_of("10m-shape"))
        warm_up(folder, processes.address)
        here, there = run("train", folder / "home"), run("train", folder / "home", processes.address)
        row("Two workers ÷ local", f"{there / here:.2f}")


def netflix():
    with scratch() as folder, own_cluster(folder, 4, "2GB") as processes:
        run("load", folder / "home", folder_of("netflix-shape"))
        run("train", folder / "home", processes.address)
        with Client(processes.address) as client:
            row("Workers' peaks", *client.run(peak).values(), f"{processes.log.count('Restarting')} restarts")


if __name__ == "__main__":
    if sys.argv[1:2] == ["child"]:
        child(*sys.argv[2:])
    else:
        for part in sys.argv[1:] or ("agreement", "ratio", "netflix"):
            {"agreement": agreement, "ratio": ratio, "netflix": netflix}[part]()
