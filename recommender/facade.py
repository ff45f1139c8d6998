"""The one way in, for Python, the command line and the web."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Concatenate, Literal, ParamSpec, Self, TypeVar

from recommender.services import (
    adding,
    data,
    experiments,
    films,
    frames,
    importing,
    lists,
    people,
    records,
    undoing,
)
from recommender.services.home import Home, default_home
from recommender.store.protocol import Store
from recommender.store.server import Server, configured

P = ParamSpec("P")
R = TypeVar("R")


def _verb(service: Callable[Concatenate[Home, P], R]) -> Callable[Concatenate[Recommender, P], R]:
    """A method that calls a service on the recommender's home. It has the service's signature and docs."""

    @wraps(service)
    def method(self: Recommender, /, *arguments: P.args, **options: P.kwargs) -> R:
        return service(self._home, *arguments, **options)

    return method


class Recommender:
    """Loads, trains and answers. Without `server`, NEO4J_URI and then the home decide on the store.

    Threads may share one. It sees what other processes rate, load and train.
    """

    load = _verb(data.load)
    add = _verb(adding.add)
    attach = _verb(data.attach)
    detach = _verb(data.detach)
    train = _verb(data.train)
    status = _verb(data.status)

    evaluate = _verb(experiments.evaluate)
    factors = _verb(frames.factors)
    edges = _verb(frames.edges)

    recommend = _verb(lists.recommend)
    recommend_all = _verb(lists.recommend_all)
    why = _verb(lists.why)

    film = _verb(films.film)
    predict = _verb(films.predict)
    similar = _verb(films.similar)
    search = _verb(films.search)
    starters = _verb(films.starters)
    overview = _verb(films.overview)
    taste = _verb(films.taste)
    genres = _verb(films.genres)

    import_ratings = _verb(importing.import_ratings)
    rate = _verb(people.rate)
    seen = _verb(people.seen)
    unrate = _verb(people.unrate)
    match = _verb(people.match)
    undo = _verb(undoing.undo)
    record = _verb(records.record)
    export = _verb(records.export)
    rename = _verb(people.rename)
    forget = _verb(people.forget)

    def __init__(
        self, home: str | Path | None = None, *, server: Server | Literal["embedded"] | None = None
    ) -> None:
        self.home = Path(home).expanduser() if home else default_home()
        in_use = None if server == "embedded" else server or configured(self.home)
        self._home = Home(self.home, in_use, pinned=server is not None)

    @property
    def store(self) -> Store:
        return self._home.store

    def close(self) -> None:
        self._home.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
