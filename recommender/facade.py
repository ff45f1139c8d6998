"""The one way in, for Python, the command line and the web."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, Literal, ParamSpec, Self, TypeVar, cast

from recommender import services
from recommender.services.home import Home, default_home
from recommender.store.protocol import Store
from recommender.store.server import Server, configured

P = ParamSpec("P")
R = TypeVar("R")


class _Unused:
    """Stands in for a verb until it is first looked up, so that a command imports only its own service."""

    def __init__(self, find: Callable[[], Callable[..., Any]]) -> None:
        self._find = find

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> Any:
        service = self._find()

        @wraps(service)
        def method(self: Recommender, /, *arguments: Any, **options: Any) -> Any:
            return service(self._home, *arguments, **options)

        setattr(Recommender, self._name, method)
        return getattr(owner if instance is None else instance, self._name)


def _verb(find: Callable[[], Callable[Concatenate[Home, P], R]]) -> Callable[Concatenate[Recommender, P], R]:
    """A method that calls a service on the recommender's home. It has the service's signature and docs."""
    return cast(Any, _Unused(find))  # type: ignore[no-any-return]


class Recommender:
    """Loads, trains and answers. Without `server`, NEO4J_URI and then the home decide on the store.

    Threads may share one. It sees what other processes rate, load and train.
    """

    load = _verb(lambda: services.data.load)
    add = _verb(lambda: services.adding.add)
    attach = _verb(lambda: services.data.attach)
    detach = _verb(lambda: services.data.detach)
    train = _verb(lambda: services.data.train)
    status = _verb(lambda: services.data.status)

    evaluate = _verb(lambda: services.experiments.evaluate)
    factors = _verb(lambda: services.frames.factors)
    edges = _verb(lambda: services.frames.edges)

    recommend = _verb(lambda: services.lists.recommend)
    recommend_all = _verb(lambda: services.lists.recommend_all)
    why = _verb(lambda: services.lists.why)

    film = _verb(lambda: services.films.film)
    predict = _verb(lambda: services.films.predict)
    similar = _verb(lambda: services.films.similar)
    search = _verb(lambda: services.films.search)
    starters = _verb(lambda: services.films.starters)
    overview = _verb(lambda: services.films.overview)
    taste = _verb(lambda: services.films.taste)
    genres = _verb(lambda: services.films.genres)

    import_ratings = _verb(lambda: services.importing.import_ratings)
    rate = _verb(lambda: services.people.rate)
    seen = _verb(lambda: services.people.seen)
    unrate = _verb(lambda: services.people.unrate)
    match = _verb(lambda: services.people.match)
    undo = _verb(lambda: services.undoing.undo)
    record = _verb(lambda: services.records.record)
    export = _verb(lambda: services.records.export)
    rename = _verb(lambda: services.people.rename)
    forget = _verb(lambda: services.people.forget)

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
