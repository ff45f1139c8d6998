"""A command in a process of its own, which says when it begins to write.

Each is forked from a server that has imported everything, so none waits for Python to start.
"""

import multiprocessing
import os
import pkgutil
import resource
import signal
import time
from dataclasses import dataclass
from unittest.mock import patch

from tests.fixtures import run

PATIENCE = 120  # seconds
STORES = ["recommender.store.embedded.store.EmbeddedStore", "recommender.store.neo4j.store.Neo4jStore"]
WRITERS = ["recommender.model_cache.ModelCache.put"] + [
    f"{store}.{verb}" for store in STORES for verb in ("load", "edit", "add", "attach", "detach")
]

forks = multiprocessing.get_context("forkserver")
forks.set_forkserver_preload(
    [__name__, "loader.sources", "recommender.models.numerics.products", "scipy.linalg"]
)


@dataclass(frozen=True)
class Outcome:
    exit_code: int
    stderr: str
    seconds_writing: float


class Child:
    """It waits before its first write until `write` lets it go on. No file can then outgrow `room`.

    It gets SIGKILL when the function that `killed_after` names has returned.
    """

    def __init__(self, *arguments, room=None, killed_after=None):
        self._pipe, theirs = forks.Pipe()
        self._process = forks.Process(
            target=_main, args=[theirs, dict(os.environ), arguments, room, killed_after], daemon=True
        )
        self._process.start()
        theirs.close()
        greeting = self._receive()
        assert greeting == "about to write", greeting

    def write(self):
        self._pipe.send("go on")
        return self

    def outcome(self):
        outcome = self._receive()
        self._process.join()
        return outcome

    def exit_code(self):
        self._process.join(PATIENCE)
        return self._process.exitcode

    def kill_after(self, seconds):
        """Send SIGKILL, and return None; or the outcome, if the command ends sooner."""
        time.sleep(seconds)
        if self._pipe.poll():
            return self.outcome()
        self._process.kill()
        self._process.join()
        return None

    def _receive(self):
        assert self._pipe.poll(PATIENCE), "The command hangs."
        return self._pipe.recv()


def _main(pipe, environment, arguments, room, killed_after):
    os.environ.clear()
    os.environ.update(environment)
    seconds = []

    def announced(writer):
        def write(*arguments, **options):
            pipe.send("about to write")
            pipe.recv()
            if room is not None:
                resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
            started = time.monotonic()
            try:
                return writer(*arguments, **options)
            finally:
                seconds.append(time.monotonic() - started)

        return write

    def fatal(function):
        def call(*arguments):
            function(*arguments)
            signal.raise_signal(signal.SIGKILL)

        return call

    if killed_after:
        patch(killed_after, fatal(pkgutil.resolve_name(killed_after))).start()
    for name in WRITERS:
        patch(name, announced(pkgutil.resolve_name(name))).start()
    result = run(*arguments)
    pipe.send(Outcome(result.exit_code, result.stderr, sum(seconds)))
