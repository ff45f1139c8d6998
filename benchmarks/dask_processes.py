"""A real Dask scheduler and its workers on loopback, each a process as `dask` starts it."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from distributed import Client

NO_STEALING = {"DASK_DISTRIBUTED__SCHEDULER__WORK_STEALING": "False"}  # as docs/deploying.md has it
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@dataclass
class Processes:
    folder: Path
    stack: ExitStack
    address: str = ""
    scheduler: object = None
    workers: list = field(default_factory=list)

    def start(self, *arguments, **options):
        with (self.folder / "log").open("a") as log:
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = self.stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log, **options))
        self.stack.callback(process.terminate)
        return process

    def add_workers(self, count, memory=None, **options):
        """With `memory`, Dask's nanny kills a worker that comes near it."""
        limits = ["--memory-limit", memory] if memory else ["--memory-limit", "0", "--no-nanny"]
        arguments = ["worker", self.address, "--nthreads", "1", "--local-directory", self.folder, *limits]
        with Client(self.address, set_as_default=False) as client:
            wanted = len(client.nthreads()) + count
            self.workers += [self.start(*arguments, **options) for _ in range(count)]
            client.wait_for_workers(wanted, timeout=120)

    @property
    def log(self):
        return (self.folder / "log").read_text()


@contextmanager
def own_cluster(folder, workers, memory=None):
    with ExitStack() as stack:
        cluster, file = Processes(folder, stack), folder / "scheduler.json"
        cluster.scheduler = cluster.start(
            "scheduler", "--port", "0", "--scheduler-file", file, env=os.environ | NO_STEALING
        )
        while not (file.exists() and file.read_text().endswith("}")):
            assert cluster.scheduler.poll() is None, cluster.log
            time.sleep(0.1)
        cluster.address = json.loads(file.read_text())["address"]
        if workers:
            cluster.add_workers(workers, memory)
        yield cluster
