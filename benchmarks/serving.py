"""Recommendations over HTTP beside an empty FastAPI route: 32 clients, one server process each."""

import asyncio
import json
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count

import numpy as np
from fastapi import FastAPI

from benchmarks.common import data, duration, environment_of, own_neo4j, row, scratch
from recommender import Recommender

CLIENTS, SECONDS, USERS = 32, 5, 6040
WARM_UP = 40  # seconds, in which Java compiles Neo4j's code

empty = FastAPI()


@empty.get("/async")
async def nothing():
    return {}


@empty.get("/sync")
def nothing_in_a_thread():
    return {}


def get(path):
    return f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode()


def post(path, **body):
    text = json.dumps(body)
    head = f"Host: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: {len(text)}"
    return f"POST {path} HTTP/1.1\r\n{head}\r\n\r\n{text}".encode()


async def drive(port, requests, clients=CLIENTS, seconds=SECONDS):
    """Each client sends the next request as soon as it has its answer. Returns the rate, times and errors."""
    times, errors, started = [], [], time.perf_counter()

    async def client():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (sent := time.perf_counter()) < started + seconds and (request := next(requests, None)):
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(head.split(b"content-length: ")[1].split(b"\r\n")[0]))
            times.append(time.perf_counter() - sent)
            if not head.startswith(b"HTTP/1.1 200"):
                errors.append(body)
        writer.close()

    await asyncio.gather(*(client() for _ in range(clients)))
    return len(times) / (time.perf_counter() - started), times, errors


@contextmanager
def listening(*arguments, environment=None):
    """Run a server module on a free port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", *map(str, arguments), "--port", str(port)]
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(300):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield port
        finally:
            server.terminate()


def report(work, port, requests, beside=()):
    rate, times, errors = asyncio.run(drive(port, requests))
    p50, p99 = map(duration, np.percentile(times, [50, 99]))
    assert not errors, errors[0]
    row(work, f"{rate:,.0f}", *[f"{rate / other:.2f}" for other in beside] or ["", ""], p50, p99)
    return rate


def measure(store, server, beside):
    rng = np.random.default_rng(0)
    with scratch() as home:
        with Recommender(home, server=server or "embedded") as recommender:
            recommender.load(data("ml-1m"))
            recommender.train()
            list(recommender.recommend_all())  # compiles, once for an installation
            movies = [row.movie_id for row in recommender.recommend(n=500)]
            for guest in range(CLIENTS):
                recommender.rate(f"guest{guest}", f"id:{movies[guest]}", 5)

        lists = (get(f"/api/recommend?user={rng.integers(1, USERS + 1)}") for _ in count())

        def mixed():
            for guest in (f"guest{number % CLIENTS}" for number in count()):
                yield post("/api/rate", user=guest, movie=f"id:{rng.choice(movies)}", stars=4)
                yield get(f"/api/recommend?user={guest}")
                yield from (next(lists) for _ in range(8))

        with listening("recommender", "serve", "--home", home, environment=environment_of(server)) as port:
            asyncio.run(drive(port, lists, seconds=WARM_UP))
            report(f"{store}: lists", port, lists, beside)
            report(f"{store}: of ten, one rating and nine lists", port, mixed(), beside)


def main():
    with listening("uvicorn", "benchmarks.serving:empty", "--log-level", "warning") as port:
        beside = [
            report(f"An empty FastAPI `{keyword}` route", port, (get(path) for _ in count()))
            for keyword, path in (("async def", "/async"), ("def", "/sync"))
        ]
    measure("Embedded", None, beside)
    with own_neo4j() as server:
        measure("Neo4j", server, beside)


if __name__ == "__main__":
    main()
