"""Training's engine on a Dask cluster. Dask places the work, moves results, and redoes what a worker lost.

Only `train(cluster=...)` imports this, and so Dask.
"""

from __future__ import annotations

import asyncio
import gc
import logging
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from distributed import Client, Future, KilledWorker, Security, rpc, wait
from distributed.comm.core import CommClosedError, FatalCommClosedError

from loader.core.errors import UnavailableError, UsageError
from recommender.edition import edition
from recommender.models.numerics.blocks import Engine, Inputs, Work, itself
from recommender.models.numerics.products import single_threaded_blas
from recommender.store.protocol import new_id

CONNECT_SECONDS = 10
PATIENCE = 60  # seconds in which a silent scheduler, or the last worker, may come back


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    """Every failure of the cluster becomes one line."""
    with _quiet():
        try:
            if _count_workers(address) is None:
                raise UnavailableError(f"No Dask scheduler answers at {address}.")
        except ValueError:
            raise UsageError(f"{address!r} is no scheduler's address, such as tcp://host:8786.") from None
        except (TypeError, FatalCommClosedError):  # as Dask refuses an address whose TLS is not set up
            cure = "Set the client's certificate, key and authority in Dask's configuration."
            raise UnavailableError(f"No TLS connection could be made to {address}.", cure=cure) from None
        client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        try:
            with client.as_current():
                yield Cluster(client, _checked_workers(client, address))
        except (KilledWorker, MemoryError):
            cure = "Give the workers more memory, or start more of them."
            raise UnavailableError(
                "A task ran out of memory, or its workers died again and again.", cure=cure
            ) from None
        except (CancelledError, CommClosedError):
            raise UnavailableError(f"The Dask scheduler at {address} has stopped answering.") from None
        finally:
            with suppress(OSError, CancelledError):
                client.close(CONNECT_SECONDS)


class Cluster(Engine):
    """It holds futures. Each can be worked out again from the store, as no task changes what it is given."""

    grain = 8  # as a task costs a millisecond or two

    def __init__(self, client: Any, threads: dict[str, int]) -> None:
        self._client, self.workers = client, list(threads)
        # Runs of films under way. With more, an idle worker would copy a whole share to take one over.
        self._window = 1 + max(threads.values())

    def run(self, work: Work, inputs: Inputs) -> list[Any]:
        held = self._for_each(self._put(work), inputs, _name(work))
        self._wait(held)
        return held

    def fetch(self, held: list[Any]) -> Iterator[Any]:
        for future in held:
            self._wait([future])
            yield future.result().value

    def solve(self, part: Work, solve: Work, runs: Sequence[Any], inputs: Inputs, large: bool) -> list[Any]:
        solved, under_way = list[Any](), deque[Any]()
        for run in runs:
            if len(under_way) >= (2 if large else self._window):
                solved += self.fetch([under_way.popleft()])
            own = self._put(run)
            parts = self._for_each(self._put(part), [(own, *each) for each in inputs], _name(part))
            under_way.append(self._submit(_name(solve), _Held(partial(_with_list, solve)), own, *parts))
        return [*solved, *self.fetch(list(under_way))]

    def _put(self, value: object) -> Any:
        """As a task's result, which outlives any worker. What is scattered dies with the one that has it."""
        return self._submit("send", _Held(itself), _Held(value))

    def _for_each(self, work: Any, inputs: Inputs, name: str) -> list[Any]:
        """Each share stays on a worker of its own, for as long as that lives."""
        return [
            self._submit(name, work, *each, workers=[worker], allow_other_workers=True)
            for each, worker in zip(inputs, self.workers, strict=True)
        ]

    def _submit(self, name: str, *held: object, **placing: Any) -> Any:
        wrapped = (item if isinstance(item, Future | _Held) else _Held(item) for item in held)
        return self._client.submit(_apply, *wrapped, key=f"{name}-{new_id()}", **placing)

    def _wait(self, futures: list[Any]) -> None:
        last_seen = time.monotonic()
        while not all(future.done() for future in futures):
            with suppress(TimeoutError):
                wait(futures, timeout=5)
                break
            gc.collect()  # or the error's traceback keeps the callers' futures, and so their workers' memory
            if workers := _count_workers(self._client.scheduler.address):
                last_seen = time.monotonic()
            elif time.monotonic() > last_seen + PATIENCE:
                raise CommClosedError if workers is None else UnavailableError("Every worker is lost.")
        for future in futures:
            if future.status != "finished":
                future.result()  # which raises its error, or waits for one that was lost just now


class _Held:
    """Dask neither looks into this nor prints it, as it may hold the store's password. It does weigh it."""

    def __init__(self, value: Any) -> None:
        self.value, self.edition = value, edition()

    def __sizeof__(self) -> int:
        return _bytes_in(self.value)


def _apply(work: _Held, *arguments: _Held) -> _Held:
    if work.edition != edition():  # a worker that joined after the others were checked
        raise UnavailableError(f"A worker has Reelgraph {edition()}, and this is {work.edition}.")
    with single_threaded_blas():
        return _Held(work.value(*(each.value for each in arguments)))


def _with_list(solve: Work, run: object, *parts: object) -> object:
    return solve(list(parts), run)


def _bytes_in(value: object) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, list | tuple):
        return sum(map(_bytes_in, value))
    return 0 if callable(value) else sum(map(_bytes_in, getattr(value, "__dict__", {}).values()))


def _name(work: Callable[..., Any]) -> str:
    """For the dashboard: that of the function which `Blocks` has wrapped."""
    inner: Any = [each for each in getattr(work, "args", [work]) if callable(each)][-1]
    return str(getattr(inner, "__qualname__", type(inner).__name__)).strip("_")


def _count_workers(address: str) -> int | None:
    """None if no scheduler answers. A `Client` waits for ever on one that accepts, and says nothing."""

    async def ask() -> int:
        async with rpc(address, connection_args=Security().get_connection_args("client")) as scheduler:
            return len(await asyncio.wait_for(scheduler.ncores(), CONNECT_SECONDS))

    with suppress(OSError), ThreadPoolExecutor(1) as thread:  # as this one may have an event loop running
        return thread.submit(asyncio.run, ask()).result()
    return None


def _checked_workers(client: Any, address: str) -> dict[str, int]:
    """Each worker's threads."""
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError:
        raise UnavailableError(f"The Dask scheduler at {address} has no workers.") from None
    # A lambda travels as code, so a worker can run it whatever it has installed.
    found = client.run(lambda: import_module("recommender.edition").edition(), on_error="return")
    for worker, theirs in found.items():
        if theirs != edition():
            has = f"has Reelgraph {theirs}" if isinstance(theirs, str) else "lacks this Reelgraph"
            raise UnavailableError(
                f"The worker {worker} {has}, and this is {edition()}. Install the same there."
            )
    return dict(sorted(client.nthreads().items()))


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask's client logs tracebacks of the failures that it also raises, and warns of large arguments."""
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="distributed")
            yield
    finally:
        logger.setLevel(level)
