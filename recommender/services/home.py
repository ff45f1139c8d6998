"""A home folder, with the store that it uses and its trained models."""

import os
import threading
from collections.abc import Callable, Collection
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import TypeVar

import numpy as np

from loader.core.errors import NotFoundError, ReelgraphError
from loader.core.messages import Command
from recommender.catalogue import Catalogue
from recommender.model_cache import ModelCache
from recommender.models.ratings import Ratings
from recommender.models.times import ordered
from recommender.names import namesake
from recommender.services import moving
from recommender.store.opening import open_store
from recommender.store.protocol import Held, State, Store
from recommender.store.server import Server
from recommender.trained import Trained

T = TypeVar("T")


def default_home() -> Path:
    if home := os.environ.get("REELGRAPH_HOME"):
        return Path(home).expanduser()
    from platformdirs import user_data_path

    return user_data_path("reelgraph", appauthor=False)


class Home:
    """Uses `server`, or the embedded store for None.

    If the caller chose that store, it is `pinned`, and no other is ever touched. Otherwise, unless NEO4J_URI
    is set, the home `follows` `neo4j start` and `neo4j stop --embedded` to the store that they choose.
    """

    def __init__(self, folder: Path, server: Server | None, *, pinned: bool = False) -> None:
        self.folder = folder
        self.models = ModelCache(folder)
        self.pinned = pinned
        self.follows = not pinned and not os.environ.get("NEO4J_URI")
        self._changing = threading.Lock()
        self.server, self._store = server, self._open(server)

    @property
    def store(self) -> Store:
        if not self._in_use(self.server):
            with self._changing:
                if (server := moving.settle(self.folder)) != self.server:
                    self._store.close()
                    self._store = self._open(server)  # first, as other threads go by `server`
                    self.server = server
        return self._store

    def close(self) -> None:
        self._store.close()

    def left_behind(self, user: str | None = None) -> list[str]:
        """Notes on the people, or the one `user`, whose ratings are in another store of this home."""
        return moving.left_behind(self.folder, self.server, self.store, user)

    def trained(self) -> Trained:
        return self.current()[1]

    def current(self) -> tuple[State, Trained]:
        return self._model_for(store := self.store, store.state())

    def current_for(self, store: Store, user: str | None) -> tuple[State, Trained, dict[int, float] | None]:
        """With a user's films by position, if the same read finds them under this very name."""
        read, history = (store.state(), None) if user is None else store.state_and_history(user)
        state, trained = self._model_for(store, read)
        is_known = history is not None and read.load_id == trained.load_id
        return state, trained, trained.catalogue.locate(history or {}) if is_known else None

    def catalogue(self, movies: Collection[str] | None = None) -> tuple[State, Catalogue]:
        """Every film that has been added is in it, trained or not.

        A caller that needs only some `movies`, by id, is spared the wait while others are being taken in.
        """
        store = self.store
        state = store.state().require_loaded()
        if movies is not None:
            catalogue = self.models.catalogue(store, state, wait=False)
            if all(movie in catalogue for movie in movies):
                return state, catalogue
        return state, self.models.catalogue(store, state)

    def held(self, user: str, movies: Collection[str] | None = None) -> tuple[str, Held | None]:
        """The user's name as it is stored, and `Store.held`."""
        return self._by_name(user, lambda name: self.store.held(name, movies))

    def history(self, trained: Trained, user: str) -> tuple[str, dict[int, float]]:
        """The user's name as it is stored, and their films by position."""
        name, history = self._by_name(user, lambda name: self.store.history(name, trained.load_id))
        if history is None:
            makers = Command("add"), ", ", Command("import"), " or ", Command("rate"), " makes one."
            raise NotFoundError(
                f"There is no user {user!r}.", cure=self.left_behind(user)[:1] or makers, given=user
            )
        return name, trained.catalogue.locate(history)

    def nobody(self, user: str) -> NotFoundError:
        cause = f"Nobody called {user!r} has imported or rated anything here."
        return NotFoundError(cause, cure=self.left_behind(user)[:1])

    def times(self, trained: Trained, user: str) -> dict[int, float]:
        """By position, when the user last had to do with each film."""
        moments = sorted(self.store.moments(user), key=itemgetter(0))  # so that a full tie goes by id
        seconds, sequences = np.array([moment[1:] for moment in moments], float).reshape(-1, 2).T
        times = ordered(seconds, sequences, by_arrival=True)
        dated = np.argsort(times)[: np.count_nonzero(~np.isnan(times))].tolist()
        return trained.catalogue.locate({moments[at][0]: times[at] for at in dated})

    def ratings(self, trained: Trained, user: str) -> Ratings:
        """What is known of one user, as the models take it."""
        return Ratings.of([self.history(trained, user)[1]], len(trained.catalogue)).certain()

    def _model_for(self, store: Store, state: State) -> tuple[State, Trained]:
        while True:
            try:
                return state, self.models.get(store, state, wait=False)
            except ReelgraphError:  # a training that has just ended deletes the model that was being read
                before, state = state, store.state()
                if state == before:
                    raise

    def _by_name(self, user: str, read: Callable[[str], T | None]) -> tuple[str, T | None]:
        if (found := read(user)) is None and (name := namesake(user, self.store.people())):
            return name, read(name)
        return user, found

    def _open(self, server: Server | None) -> Store:
        return open_store(self.folder, server, partial(self._in_use, server))

    def _in_use(self, server: Server | None) -> bool:
        return not self.follows or moving.is_settled(self.folder, server)
