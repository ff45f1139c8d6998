"""Filling the store, and training on it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from loader.core.errors import NotReadyError
from loader.core.messages import Command, Message, Option
from recommender.catalogue import Catalogue
from recommender.models.settings import DEFAULT, Changes, as_text, with_changes
from recommender.record import matched
from recommender.rows import Rows
from recommender.services import saving
from recommender.services.home import Home
from recommender.services.reading import read_here, read_on_cluster
from recommender.store.batch import Change
from recommender.store.opening import EMBEDDED, open_store
from recommender.store.protocol import TrainSettings, Weights
from recommender.trained import Trained

if TYPE_CHECKING:
    from loader.core.dataset import Dataset
    from loader.tables.files import Location

Columns = str | Sequence[str] | None  # a table's columns in order, with "-" for one to skip


@dataclass(frozen=True)
class Status:
    store: str
    source: str | None = None
    users: int = 0
    movies: int = 0
    ratings: int = 0
    actors: int = 0
    directors: int = 0
    genres: int = 0
    trained: bool = False
    views: int = 0


def load(
    home: Home,
    source: Location,
    *extras: Location,
    replace: bool = False,
    scale: float | None = None,
    columns: Columns = None,
    encoding: str | None = None,
    unmended: bool = False,
    refresh: bool = False,
) -> Rows[Status]:
    """Load a data set by name or path, or a table of ratings or views. `extras` tell more of its films."""
    from loader import sources
    from loader.tables.options import Options

    home.store.state().require_room(replace)  # before a download, not after it
    options = Options(scale, columns, encoding)
    dataset = sources.read(
        source, extras, options, cache=downloads_folder(), unmended=unmended, refresh=refresh
    )
    notes = [*dataset.notes, *store_dataset(home, dataset, replace)]
    return Rows(Status, status(home), [*notes, *home.left_behind()])


def downloads_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("reelgraph", appauthor=False) / "downloads"


def store_dataset(home: Home, dataset: Dataset, replace: bool) -> list[str]:
    """Returns notes on what was saved from the data before."""
    notes: list[str] = []
    with _alone(home):
        if replace and dataset.is_own:
            _enlist_customers(home, dataset)
        home.store.load(dataset, _rematch(dataset), partial(saving.save, home.folder, notes), replace=replace)
    return notes


def attach(home: Home, schema: str | Path | Mapping[str, Any] | None = None) -> Rows[Status]:
    """Use the graph that the database already holds, in place. Without a `schema`, it is Neo4j's example."""
    from recommender.store import mapping

    given = mapping.read(schema)
    with _alone(home):
        notes = home.store.attach(given, _rematch)
    return Rows(Status, status(home), notes)


def detach(home: Home) -> Rows[Status]:
    """Remove all that Reelgraph wrote to an attached graph's database. What was added is saved first."""
    notes: list[str] = []
    with _alone(home):
        store_id = home.store.state().store_id
        home.store.detach(partial(saving.save, home.folder, notes))
        home.models.clear(store_id)
    return Rows(Status, status(home), [*notes, "The database holds nothing of Reelgraph's now."])


def _enlist_customers(home: Home, dataset: Dataset) -> None:
    """In a service's own data, an id that `rate` has made a person of is the same customer.

    Their ratings then count as added, and so are saved. Someone with unmatched rows still stops the load.
    """
    store, state = home.store, home.store.state()
    for person in (
        dataset.user_ids.intersection(store.people()) if state.loaded and not state.attached else ()
    ):
        if all(entry.movie_id for entry in store.entries(person) or ()):
            store.enlist(person, state.load_id)


def _rematch(dataset: Dataset) -> Change:
    catalogue = cache(lambda: Catalogue.from_dataset(dataset))  # needed only if there are people
    return lambda old: [row for row, _ in matched(old, catalogue())]


def train(
    home: Home,
    *,
    like_from: float | None = None,
    seed: int | None = None,
    set: Changes = None,
    cluster: str | None = None,
) -> Rows[Status]:
    """Fit every model, and write the weights to the graph. A like is `like_from` stars or more.

    A setting that is not given keeps its last value. At first, `like_from` is 4 and `seed` is 0.
    `set` changes the models' settings, as in {"traits.rank": 16}. `cluster` is a Dask scheduler's address.
    """
    given: dict[str, Any] = {"like_from": like_from, "seed": seed}
    given = {name: value for name, value in given.items() if value is not None}
    with _alone(home):
        store, kept = home.store, _kept_settings(home)
        settings = replace(kept, **given, changed=with_changes(kept.changed, set))
        state = store.state().require_loaded()
        reading = (
            nullcontext(read_here(home, settings))
            if cluster is None
            else read_on_cluster(home, settings, cluster)
        )
        with reading as (catalogue, training, user_ids):
            trained = Trained.fit(state, catalogue, training)
            weights = Weights(
                state.load_id, trained.train_id, user_ids, catalogue.index.ids, training, trained.saved
            )
            home.models.put(store, weights)
    notes = [
        Message("Trained with ", Option(name, value), ", as last time.")
        for name in ("like_from", "seed")
        if name not in given and (value := getattr(settings, name)) != getattr(TrainSettings, name)
    ]
    if settings.changed:
        undo = Option("set", f"{next(iter(settings.changed))}={DEFAULT}")
        notes.append(Message(f"Trained with {as_text(settings.changed)}. To undo one, give ", undo, "."))
    rows = status(home)
    return Rows(Status, rows, [*notes, *rows.notes])


def status(home: Home) -> Rows[Status]:
    """Which store is in use, what it holds, and whether that is trained."""
    store, notes = home.store, []
    state, row = store.state(), Status(store.name)
    try:
        home.trained()
    except NotReadyError as error:
        notes.append(error.message)
    if state.loaded:
        row = Status(store.name, state.source, **store.counts(), trained=not notes)
    if row.trained and state.state == "training":
        notes.append(
            Message("A training is running or was cut short. If none is, run ", Command("train"), ".")
        )
    elif row.trained and store.traversal and state.format_version == 1:
        cause = "An earlier Reelgraph trained this, so the database has neither LEADS_TO edges nor the model."
        notes.append(Message(cause, " Run ", Command("train"), "."))
    return Rows(Status, [row], [*notes, *home.left_behind()])


def _kept_settings(home: Home) -> TrainSettings:
    """The store's. A server that was never trained takes those of the home's embedded store."""
    settings = home.store.settings()
    if settings is None and not home.pinned and (home.folder / EMBEDDED).exists():
        with closing(open_store(home.folder, None)) as embedded:
            settings = embedded.settings()
    return settings or TrainSettings()


@contextmanager
def _alone(home: Home) -> Iterator[None]:
    """One load or train at a time in a home. The lock dies with its process."""
    from filelock import FileLock, Timeout

    home.folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(home.folder / "busy.lock", blocking=False).acquire()
    except Timeout:
        raise NotReadyError(
            "Another load or train is running.", cure="Try again when it has ended."
        ) from None
    with lock:
        yield
