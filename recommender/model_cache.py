"""The current `Trained`, as one mapped file in the home, named by the store's `trainId`.

On Neo4j the file is only a copy: the database has the model, and a home that lacks it fetches it. Once films
have been added, a second file has the model extended to them, which any home can work out for itself.
"""

import shutil
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from loader.core.errors import NotReadyError
from loader.core.messages import Command
from recommender.catalogue import Catalogue
from recommender.models.registry import MODELS
from recommender.store import arrays
from recommender.store.protocol import State, Store, Weights
from recommender.trained import SAVED, Trained

TRAIN = "Run ", Command("train"), "."


class ModelCache:
    """It keeps files for each store, so one home can serve several."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "trained"
        self._open: Trained | None = None
        self._opening = threading.Lock()
        self._untrained: tuple[tuple[str, int], Catalogue] | None = None

    def get(self, store: Store, state: State, *, wait: bool = True) -> Trained:
        """Unless it is to `wait`, the model before will do while another thread opens the new one."""
        if not state.require_loaded().train_id:
            raise NotReadyError("The data is not trained yet.", cure=TRAIN)
        trained = self._open
        if trained and not wait and trained.load_id == state.load_id and self._opening.locked():
            return trained
        if trained is None or not _is_current(trained, state):
            with self._opening:
                if (trained := self._open) is None or not _is_current(trained, state):
                    trained = self._open = self._read(store, state)
        if (trained.load_id, trained.train_id) != (state.load_id, state.train_id):
            raise NotReadyError("The trained model is for other data.", cure=TRAIN)
        return trained

    def catalogue(self, store: Store, state: State, *, wait: bool = True) -> Catalogue:
        """Before training, the catalogue has to be read from the store."""
        with suppress(NotReadyError):
            return self.get(store, state, wait=wait).catalogue
        untrained, key = self._untrained, (state.load_id, state.revision)
        if untrained is None or untrained[0] != key:
            untrained = self._untrained = key, Catalogue.from_films(store.films(), store.audiences())
        return untrained[1]

    def put(self, store: Store, weights: Weights) -> None:
        """Write the file, then point the store at it, and only then drop the old one."""
        state = store.state()
        path = self._path(state.store_id, weights.train_id)
        with self._writing(path):
            # What a killed training left takes up room.
            _keep_only(self._path(state.store_id, state.train_id))
            arrays.save(arrays.dump(weights.model), path)
        store.write_weights(weights)
        with self._writing(path):
            _keep_only(path)

    def clear(self, store_id: str) -> None:
        if store_id:
            shutil.rmtree(self._folder / store_id, ignore_errors=True)

    def _read(self, store: Store, state: State) -> Trained:
        path = self._path(state.store_id, state.train_id)
        fitted = self._cached(path, lambda: _restored(store, state, path))
        if fitted.revision >= state.revision:
            return fitted
        extended = path.with_suffix(f".{state.revision}.model")
        return self._cached(extended, lambda: fitted.extended(store.films(), state.revision))

    def _cached(self, path: Path, make: Callable[[], Trained]) -> Trained:
        if trained := _mapped(path):
            return trained
        try:
            with self._writing(path):
                if not (trained := _mapped(path)):  # or whoever had the lock has just written it
                    trained = make()
                    arrays.save(arrays.dump(trained.saved), path)
                    _drop_older(path)
                return _mapped(path) or trained
        except OSError:  # a home that cannot be written does without the file
            return trained or make()

    def _path(self, store_id: str, train_id: str) -> Path:
        return self._folder / store_id / f"{train_id}.model"

    def _writing(self, path: Path) -> AbstractContextManager[object]:
        """One writer at a time, so that all the servers of a home share one download."""
        from filelock import FileLock

        path.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(self._folder / "writing.lock")


def _is_current(trained: Trained, state: State) -> bool:
    return trained.train_id == state.train_id and trained.revision >= state.revision


def _mapped(path: Path) -> Trained | None:
    try:
        return Trained(arrays.load(SAVED | MODELS, path))
    except (FileNotFoundError, arrays.DamagedFileError):
        return None


def _restored(store: Store, state: State, path: Path) -> Trained:
    """The model that `path` should have, from the database or from the file of format 1."""
    try:
        if state.format_version == 1:
            from recommender.upgrade import from_format_1

            return from_format_1(path.with_suffix(".arrays"), store)
        return Trained(arrays.parse(SAVED | MODELS, memoryview(store.model(state.train_id))))
    except FileNotFoundError as error:
        cause = "An earlier Reelgraph trained this data, and kept the model in a file that this home lacks."
        raise NotReadyError(cause, cure=TRAIN) from error
    except arrays.DamagedFileError as error:
        raise NotReadyError(
            "The trained model is missing, damaged, or from another version.", cure=TRAIN
        ) from error


def _keep_only(path: Path) -> None:
    """Delete the files of all other trainings."""
    _delete([other for other in path.parent.iterdir() if _training_of(other) != _training_of(path)])


def _drop_older(path: Path) -> None:
    """Delete what a new file outdates. A training that is under way may have the only copy of its own."""
    if path.stem == _training_of(path):
        _keep_only(path)
    else:
        _delete([other for other in path.parent.glob(f"{_training_of(path)}.*.*") if other != path])


def _training_of(path: Path) -> str:
    return path.name.partition(".")[0]


def _delete(paths: list[Path]) -> None:
    for path in paths:
        with suppress(OSError):  # Windows keeps a file that a server has mapped
            path.unlink()
