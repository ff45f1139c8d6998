"""What a store does. One contract suite, tests/store/test_contract.py, holds both stores to it."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from loader.core.entry import Entry
from loader.core.errors import NotReadyError, ReelgraphError, UsageError
from loader.core.events import Events
from loader.core.messages import Command, Option
from loader.core.properties import Properties
from recommender.models.ratings import LIKE_FROM, viewed
from recommender.store.batch import Batch, Change, Tally

if TYPE_CHECKING:
    import pandas as pd

    from loader.core.dataset import Dataset
    from loader.core.packed import Strings
    from recommender.models.training import Training
    from recommender.store.mapping import Sections

FORMAT_VERSION = 2  # in 1, Neo4j has neither LEADS_TO edges nor the model

History = dict[str, float]  # by movie id, the stars or another value of `Ratings`
Moment = tuple[str, int | None, int | None]  # an event's movie, timestamp and sequence
Favourites = dict[str, dict[str, float]]  # likeability by kind, then id
Records = dict[str, list[Entry]]  # entries by person


class LoadedUserError(UsageError):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name!r} is the id of a user in the loaded data. Choose another name.")


def name_taken(name: str) -> UsageError:
    cure = (
        "Choose another name. To join two records, ",
        Command("export"),
        " one and ",
        Command("import"),
        " it.",
    )
    return UsageError(f"There is a user {name!r} already.", cure=cure)


def history_of(rows: Sequence[tuple[str, float]]) -> History:
    """From a movie and its stars for each rating, and a movie and 0 for each view."""
    history = dict(rows)
    if len(history) == len(rows) and all(history.values()):
        return history
    views = Counter(movie for movie, stars in rows if not stars)
    return {movie: viewed(times) for movie, times in views.items()} | {movie: s for movie, s in rows if s}


def store_changed() -> ReelgraphError:
    return NotReadyError("The home changed its store while this command ran. Run it again.")


def refuse_namesakes(source: str, user_ids: pd.Index, people: list[str]) -> None:
    if clashes := user_ids.intersection(people).tolist():
        cause = f"{source} has a user whose id is {clashes[0]!r}, which is a person's name here."
        raise ReelgraphError(cause, cure=["Run ", Command("rename", clashes[0], "NAME"), " first."])


def new_id() -> str:
    return os.urandom(8).hex()


@dataclass(frozen=True)
class TrainSettings:
    """What `train` goes by. They last until they are changed."""

    like_from: float = LIKE_FROM
    seed: int = 0
    changed: Mapping[str, float] = field(default_factory=dict)  # see `Training.changed`

    @classmethod
    def of(cls, kept: str | None, state: State) -> TrainSettings | None:
        """From the JSON that a store kept. Without any, its last training may still tell `like_from`."""
        if kept:
            return cls(**json.loads(kept))
        return cls(state.like_from) if state.like_from else None

    def to_json(self) -> str:
        return json.dumps(asdict(self))


@dataclass(frozen=True)
class State:
    """What a store holds.

    It is `loading` or `detaching` only while it has no data to answer from. While it is `training`, some
    nodes have the edges of `train_id`, and some those of the training that is running or was cut short.
    """

    state: Literal["empty", "loading", "training", "ready", "detaching"] = "empty"
    store_id: str = ""
    load_id: str = ""
    train_id: str = ""
    source: str = ""
    like_from: float = 0.0  # the current training's, else the next one's; 0 if it was never set
    format_version: int = FORMAT_VERSION
    revision: int = 0  # how often films were added or changed since the load
    has_properties: bool = False
    scale: float = 0.0  # `Dataset.scale` of the load, which added ratings are on too
    is_public: bool = False  # known to be a public data set, and no user's own
    attached: str = ""  # the schema, as JSON, if the data is a graph that was already there

    def __post_init__(self) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ReelgraphError("This store was written by a newer Reelgraph. Upgrade to open it.")

    @property
    def loaded(self) -> bool:
        return self.state in ("training", "ready")

    def after_load(self, load_id: str, source: str, **more: Any) -> State:
        store_id = self.store_id or new_id()
        return State("ready", store_id, load_id, source=source, like_from=self.like_from, **more)

    def holding(self, load_id: str, dataset: Dataset) -> State:
        more = {"has_properties": bool(dataset.properties), "is_public": not dataset.is_own}
        return self.after_load(load_id, dataset.name, scale=dataset.scale or 0, **more)

    def after_adding(self, batch: Batch) -> State:
        return replace(
            self,
            revision=self.revision + (batch.films is not None),
            has_properties=self.has_properties or bool(batch.properties),
        )

    def after_training(self, weights: Weights) -> State:
        return replace(
            self,
            state="ready",
            format_version=FORMAT_VERSION,
            train_id=weights.train_id,
            like_from=weights.settings.like_from,
        )

    def holds_edges_of(self, train_id: str) -> bool:
        return (self.state, self.train_id, self.format_version) == ("ready", train_id, FORMAT_VERSION)

    def expecting(self, settings: TrainSettings) -> State:
        """With the settings for the next training. The current one, if any, still needs its own."""
        return self if self.train_id else replace(self, like_from=settings.like_from)

    def require_loaded(self) -> State:
        if self.state == "loading":
            job = "An attach" if self.attached else "A load"
            raise NotReadyError(f"{job} is running or was cut short. If none is running, run it again.")
        if self.state == "detaching":
            again = "If none is running, run ", Command("detach"), " again."
            raise NotReadyError("A detach is running or was cut short.", cure=again)
        if not self.loaded:
            sample, real = Command("load", "sample"), Command("load", "ml-latest-small")
            cure = "Run ", sample, " for the bundled sample, or ", real, " for real ratings."
            raise NotReadyError("Nothing is loaded yet.", cure=cure)
        return self

    def require_load(self, load_id: str | None) -> None:
        self.require_loaded().require_same_data(load_id or self.load_id)

    def require_same_data(self, load_id: str) -> None:
        if self.load_id != load_id:
            raise NotReadyError("Other data was loaded while this command ran. Run it again.")

    def require_room(self, replace: bool) -> None:
        if self.attached:
            instead = "Use another database, or ", Command("add"), " to this one."
            raise ReelgraphError(
                "This database's own graph is attached, and a load would mix with it.", cure=instead
            )
        if self.loaded and not replace:
            cure = "Add ", Option("replace", True), " to load over it."
            raise ReelgraphError(f"The store already holds {self.source}.", cure=cure)


@dataclass(frozen=True)
class Weights:
    """What one `train` writes to the graph. Users and movies are positions in the two lists of ids."""

    load_id: str
    train_id: str
    user_ids: Strings
    movie_ids: Strings
    training: Training
    model: object  # the tree of arrays that answers come from

    @property
    def settings(self) -> TrainSettings:
        return TrainSettings(self.training.like_from, self.training.seed, self.training.changed)


# From some users' ids and every movie's, to those users' rows of `Dataset.ratings`. It can be pickled.
ReadUsers = Callable[[list[str], list[str]], "pd.DataFrame"]


class Cut(NamedTuple):
    """The users as they were at one moment. Any process can read them, as often as it likes."""

    sizes: dict[str, int]  # about how many events each has, in the order of their ids
    people: list[str]
    read: ReadUsers


class Held(NamedTuple):
    """What a store has on one user, besides a person's entries."""

    is_person: bool
    events: Events


@dataclass(frozen=True)
class Dropped:
    """What a store is about to lose, and no load's files have."""

    events: pd.DataFrame  # as `Dataset.ratings`
    films: Dataset  # with their links and properties
    graph: Sequence[dict[str, Any]] = ()  # nodes and edges as someone wrote them in Cypher
    people: Records = field(default_factory=dict)


Save = Callable[[Dropped], None]  # the store loses nothing until this has returned


class Traversal(Protocol):
    """The walk and the rule, run where the graph is."""

    def walk(self, shares: Mapping[str, float]) -> dict[str, float]:
        """The score of every movie that is reached from these, each of which counts by its share."""

    def suggest(self, favourites: Favourites) -> dict[str, float]:
        """The rule's score for every candidate, starting from these likeabilities."""


class Store(Protocol):
    name: str
    batch_rows: int  # the films and links to write at a time, where there are more than one `add` should hold
    traversal: Traversal | None

    def state(self) -> State: ...

    def settings(self) -> TrainSettings | None:
        """Those that were last trained with or kept, whatever has been loaded since."""

    def keep(self, settings: TrainSettings) -> None:
        """Hold these for the next training."""

    def counts(self) -> dict[str, int]:
        """How many users, movies, ratings, actors, directors, genres and views there are."""

    def load(self, dataset: Dataset, rematch: Change, save: Save, *, replace: bool) -> None:
        """Hold this data set, untrained, in place of any other, which answers until this one is whole.

        People stay, with their entries rematched.
        """

    def attach(self, schema: Sections, rematch: Callable[[Dataset], Change]) -> list[str]:
        """Take the graph that the database already holds for the data, untrained. Returns notes on it."""

    def detach(self, save: Save) -> None:
        """Delete all that Reelgraph wrote beside an attached graph."""

    def read(self, *, timed: bool = False) -> Dataset:
        """The data in bulk, with people's ratings and no properties. It has times only if `timed`."""

    def cut(self) -> AbstractContextManager[Cut]:
        """For as long as this is open, writes go on and do not show in it."""

    def films(self) -> Dataset:
        """As `read`, without the ratings and views."""

    def audiences(self) -> dict[str, int]:
        """About how many ratings and views each movie has, without reading them."""

    def add(self, batch: Batch, load_id: str) -> Tally:
        """Write all of a batch, or nothing."""

    def properties(self, movies: Collection[str]) -> Properties: ...

    def columns(self) -> dict[str, Any]:
        """The names of the films' properties, each with one of its values."""

    def column(self, name: str) -> list[tuple[Any, list[str]]]:
        """Each value of a property, with the movies that have it."""

    def write_weights(self, weights: Weights) -> None:
        """Keep what the store has use for, and make `weights.train_id` the current training."""

    def model(self, train_id: str) -> bytes:
        """The training's model, as `arrays.dump` gives it; or nothing, if only a home has it."""

    def history(self, user: str, load_id: str | None = None) -> History | None:
        """A user's films, or None if there is no such user. It refuses if the load is not `load_id`."""

    def state_and_history(self, user: str) -> tuple[State, History | None]:
        """Both in one read, which is all that a list needs."""

    def moments(self, user: str) -> list[Moment]:
        """When each of a user's ratings and views was, and each film that a person marked as seen."""

    def held(self, user: str, movies: Collection[str] | None = None) -> Held | None:
        """A user's events for these movies, or for all; or None if there is no such user."""

    def people(self) -> list[str]:
        """The names of those who have entered ratings of their own."""

    def entries(self, user: str) -> list[Entry] | None:
        """A person's entries, whatever state the data is in; or None if there is no such person."""

    def edit(self, user: str, load_id: str, change: Change, movies: list[str] | None = None) -> list[Entry]:
        """Change a person's entries in one transaction, making the person if need be, and return them.

        With `movies`, that is only the entries which are matched to those.
        """

    def enlist(self, person: str, load_id: str) -> None:
        """Make a person a user of the data, whose events are their matched entries."""

    def rename(self, person: str, name: str, load_id: str) -> None:
        """Give a person, with their entries and views, a name that no user has."""

    def forget(self, user: str) -> int | None:
        """Delete a user, and say how many entries and events they had; or None if there is no such user."""

    def hand_over(self, take: Callable[[Records], None]) -> None:
        """Give every person to `take`, and delete them if it returns. No one can write in between.

        Views belong to the data, so a person who has any leaves a user of that name behind.
        """

    def take_in(self, changes: Mapping[str, Change], load_id: str) -> None:
        """As `edit`, for several people in one transaction, and also where nothing is loaded."""

    def close(self) -> None: ...
