"""Training's data, as blocks of users that stay where they are.

Nearly all of fitting is a sum over those blocks, and then solves for runs of films that do not depend on each
other. The blocks that one process holds are its *share*. Here there is one share; `recommender.cluster` runs
the same functions with a share on each worker. So a function never changes its arguments, and is defined at
the top of a module.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import accumulate, chain, islice
from typing import Any, Generic, TypeVar

B = TypeVar("B")
T = TypeVar("T")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

Work = Callable[..., Any]
Inputs = Sequence[tuple[Any, ...]]  # for each share, what the engine holds for it


class Engine:
    """Runs work on this machine, whose cores the kernels share out. It holds the values themselves."""

    grain = 1  # how much larger than usual a run of films should be

    def run(self, work: Work, inputs: Inputs) -> list[Any]:
        """Hold `work(*each)` for each of the inputs."""
        return [work(*each) for each in inputs]

    def fetch(self, held: list[Any]) -> Iterator[Any]:
        return iter(held)

    def solve(self, part: Work, solve: Work, runs: Sequence[Any], inputs: Inputs, large: bool) -> list[Any]:
        """`solve([part(run, *each) for each in inputs], run)` for each run. `large` ones take turns."""
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(1 if large else CORES) as pool:
            return list(pool.map(lambda run: solve([part(run, *each) for each in inputs], run), runs))


@dataclass(frozen=True)
class Blocks(Generic[B]):
    """A value for each block.

    Each method calls `function(block, *arguments)`. Arguments that are `Blocks` too come first, and give
    their own value for that block.
    """

    shares: list[Any]  # as the engine holds each share's list of values
    engine: Engine = field(default_factory=Engine)

    def map(self, function: Callable[..., T], *arguments: Any) -> Blocks[T]:
        return Blocks(self._run(list, function, arguments), self.engine)

    def joined(self, join: Callable[[list[Any]], T], function: Work, *arguments: Any) -> Blocks[T]:
        """One block for each share, made of its blocks' results. A sum over those has fewer terms to move."""
        return Blocks(self._run(partial(_joined, join), function, arguments), self.engine)

    def sum(self, function: Callable[..., T], *arguments: Any) -> T:
        summed: T = total(self.engine.fetch(self._run(total, function, arguments)))
        return summed

    def gather(self, function: Callable[..., T], *arguments: Any) -> Iterator[T]:
        """The results in the order of the users. They are fetched a share at a time."""
        return chain.from_iterable(self.engine.fetch(self._run(list, function, arguments)))

    def copied(self, function: Callable[[B], T]) -> Blocks[T]:
        """As `map`, for small results. They are held by the caller, and so are never worked out again."""
        return Blocks(list(self.engine.fetch(self._run(list, function, ()))), self.engine)

    def offsets(self, size: Callable[[B], int]) -> Blocks[int]:
        """For each block, the sum of the sizes of all those before it."""
        sizes = self.copied(size).shares
        before = accumulate(chain.from_iterable(sizes), initial=0)
        return Blocks([list(islice(before, len(own))) for own in sizes], self.engine)

    def solved(
        self,
        part: Work,
        solve: Callable[[list[Any], Any], T],
        runs: Sequence[Any],
        *others: Blocks[Any],
        large: bool = False,
    ) -> list[T]:
        """For each run of films, `solve(parts, run)`, with `part(block, run)` of every block."""
        inputs = list(zip(self.shares, *(other.shares for other in others), strict=True))
        return self.engine.solve(partial(_parts, part), partial(_solved, solve), runs, inputs, large)

    def _run(self, combine: Work, function: Work, arguments: tuple[Any, ...]) -> list[Any]:
        others = [each.shares for each in arguments if isinstance(each, Blocks)]
        work = partial(_over_share, combine, function, arguments[len(others) :])
        return self.engine.run(work, list(zip(self.shares, *others, strict=True)))


def total(terms: Iterable[Any]) -> Any:
    """Tuples are summed item by item."""

    def plus(one: Any, other: Any) -> Any:
        return tuple(map(plus, one, other)) if isinstance(one, tuple) else one + other

    return reduce(plus, terms)


def itself(block: B) -> B:
    return block


def _over_share(combine: Work, function: Work, arguments: tuple[Any, ...], *shares: list[Any]) -> Any:
    # What a function caches on its copy of a block is freed with that copy.
    return combine(function(copy(first), *more, *arguments) for first, *more in zip(*shares, strict=True))


def _joined(join: Work, results: Iterable[Any]) -> list[Any]:
    return [join(list(results))]


def _parts(part: Work, run: Any, *shares: list[Any]) -> list[Any]:
    return [part(*blocks, run) for blocks in zip(*shares, strict=True)]


def _solved(solve: Work, parts: list[list[Any]], run: Any) -> Any:
    return solve(list(chain.from_iterable(parts)), run)
