"""The one way in, for Python, the command line and the web."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

import numpy as np

from loader.errors import NotFoundError, NotReadyError, UsageError
from loader.packed import Array, Strings
from recommender.answers.films import Found, Similar, found, similar_films
from recommender.answers.genres import GenreView, genre_views
from recommender.answers.judging import judge, leaning
from recommender.answers.lists import GroupRecommendation, Lister, Recommendation
from recommender.answers.reasons import listing
from recommender.answers.stars import Prediction, predictions
from recommender.answers.taste import Taste, favourite_rows, favourites_of, trait_rows
from recommender.answers.wishes import Names, Wishes, WishKeywords, each
from recommender.catalog import Catalog
from recommender.models.ranking import NEVER, batch_size
from recommender.models.ratings import LIKE_FROM, Ratings
from recommender.models.training import Training
from recommender.rows import Rows, Stream
from recommender.store import open_store
from recommender.store.protocol import Weights, new_id
from recommender.store.server import Server, configured
from recommender.trained import Shelf, Trained

if TYPE_CHECKING:
    import pandas as pd

    Source = str | Path | pd.DataFrame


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


def default_home() -> Path:
    if home := os.environ.get("REELGRAPH_HOME"):
        return Path(home).expanduser()
    from platformdirs import user_data_path

    return user_data_path("reelgraph", appauthor=False)


class Recommender:
    """Loads, trains and answers. Without `server`, NEO4J_URI and then the home decide on the store."""

    def __init__(
        self, home: str | Path | None = None, *, server: Server | Literal["embedded"] | None = None
    ) -> None:
        self.home = Path(home).expanduser() if home else default_home()
        self.store = open_store(self.home, None if server == "embedded" else server or configured(self.home))
        self._shelf = Shelf(self.home / "trained")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    def load(
        self, source: Source, *extras: Source, replace: bool = False, scale: float | None = None
    ) -> Rows[Status]:
        """Load a data set by name or path, or a ratings table. `extras` add what they know of its films."""
        from platformdirs import user_cache_path

        from loader import sources

        self.store.state().require_room(replace)  # before a download, not after it
        cache = user_cache_path("reelgraph", appauthor=False) / "downloads"
        dataset = sources.read(source, extras, cache=cache, scale=scale)
        with self._alone():
            self.store.load(dataset, replace=replace)
        return Rows(Status, self.status(), dataset.notes)

    def train(self, *, like_from: float = LIKE_FROM, seed: int = 0) -> Rows[Status]:
        """Fit every model, and write the weights to the graph. A like is `like_from` stars or more."""
        with self._alone():
            state = self.store.state().require_loaded()
            dataset = self.store.read()
            catalog = Catalog.from_dataset(dataset)
            training = Training(Ratings.from_dataset(dataset), catalog.graph, like_from, seed)
            trained = Trained.fit(state.load_id, new_id(), catalog, training)
            user_ids = Strings.of(dataset.user_ids.tolist())
            weights = Weights(state.load_id, trained.train_id, user_ids, catalog.index.ids, training)
            self._shelf.put(state.store_id, trained, lambda: self.store.write_weights(weights))
        return self.status()

    def status(self) -> Rows[Status]:
        """Which store is in use, what it holds, and whether that is trained."""
        state = self.store.state()
        notes = []
        try:
            self._shelf.get(state.require_weights())
        except NotReadyError as error:
            notes.append(str(error))
        if not state.loaded:
            return Rows(Status, [Status(self.store.name)], notes)
        status = Status(self.store.name, state.source, **self.store.counts(), trained=not notes)
        return Rows(Status, [status], notes)

    def recommend(
        self, *users: str | int, like: Names = (), dislike: Names = (), **wishes: Unpack[WishKeywords]
    ) -> Rows[Recommendation]:
        """Films for a user, for a group, or for whoever likes and dislikes these, each with its reasons.

        With users, `like` is tonight's mood. `Wishes` has the other keywords.
        """
        trained, notes = self._trained(), list[str]()
        lister = Lister.of(trained, Wishes(**wishes), notes)
        names, model, index = list(dict.fromkeys(map(str, users))), lister.wishes.model, trained.catalog.index
        liked, disliked = ({index.resolve(movie) for movie in each(movies)} for movies in (like, dislike))
        if both := liked & disliked:
            raise UsageError(f"{index.label(both.pop())} cannot be both liked and disliked.")
        tonight = dict.fromkeys(liked, 5.0) | dict.fromkeys(disliked, min(1.0, trained.like_from - 0.25))
        histories = [self._history(trained, name) | tonight for name in names] or [tonight]

        traverse = (
            partial(self._traverse, trained, None if tonight else names) if self.store.traversal else None
        )
        judgement = judge(trained, model, Ratings.of(histories, len(trained.catalog)), traverse)
        if names and liked:
            judgement = leaning(
                judgement, judge(trained, model, Ratings.of([tonight], len(trained.catalog)), traverse)
            )
        if judgement.blank.any() and model != "popular":
            whose = f" for {listing([*compress(names, judgement.blank)])}" if names else ""
            notes.append(f"There are no liked films to go on{whose}, so the most popular films stand in.")
        rows: Rows[Any]
        if len(names) > 1:
            rows = Rows(GroupRecommendation, lister.together(judgement, names), notes)
        else:
            rows = Rows(Recommendation, lister.each(judgement, names or [None]), notes)
        if len(rows) < lister.wishes.n:
            rows.notes.append(f"Only {len(rows)} of the unseen films qualify.")
        return rows

    def recommend_all(self, **wishes: Unpack[WishKeywords]) -> Stream[Recommendation]:
        """A list for every user, made as it is read."""
        trained, notes = self._trained(), list[str]()
        lister = Lister.of(trained, Wishes(**wishes), notes)
        dataset = self.store.read()
        self.store.state().require_load(trained.load_id)
        users = dataset.user_ids.tolist()

        def rows() -> Iterator[Recommendation]:
            for first, batch in Ratings.from_dataset(dataset).batches(batch_size(len(trained.catalog))):
                yield from lister.each(
                    judge(trained, lister.wishes.model, batch), users[first : first + len(batch)]
                )

        return Stream(Recommendation, rows(), notes)

    def similar(self, movie: str, *, n: int = 10) -> Rows[Similar]:
        """The films most like this one."""
        trained = self._trained()
        return Rows(Similar, similar_films(trained, trained.catalog.index.resolve(movie), Wishes(n).n))

    def search(self, text: str, *, n: int = 10) -> Rows[Found]:
        """The films whose titles fit some words: the best fit first, then the most rated."""
        catalog = self._trained().catalog
        rows = Rows(Found, (found(catalog, movie) for movie in catalog.index.search(text, n)))
        if not rows:
            rows.notes.append(f"No title is like {text!r}.")
        return rows

    def predict(
        self, user: str | None = None, movie: str | None = None, *, pairs: Source | None = None
    ) -> Rows[Prediction]:
        """The stars that a user would give a movie, or each of a table's `pairs`, in its order."""
        trained = self._trained()
        index = trained.catalog.index
        if pairs is None and user is not None and movie is not None:
            asked = [(user, index.resolve(movie))]
        elif pairs is not None and user is None and movie is None:
            from loader.lists import read_pairs

            asked = read_pairs(pairs, index, lambda name: self.store.history(name) is not None)
        else:
            raise UsageError("Give a user and a movie, or else `--pairs`.")
        history_of = lambda name: Ratings.of([self._history(trained, name)], len(trained.catalog))  # noqa: E731
        return Rows(Prediction, predictions(trained, asked, history_of))

    def taste(self, user: str, *, n: int = 5) -> Rows[Taste]:
        """A user's `n` favourite directors, actors and genres, and their place on each leading trait."""
        trained = self._trained()
        history = Ratings.of([self._history(trained, user)], len(trained.catalog))
        traversal = self.store.traversal
        favourites = traversal.likeability(user) if traversal else favourites_of(trained, history)
        return Rows(Taste, favourite_rows(trained, history, favourites, n) + trait_rows(trained, history))

    def genres(
        self,
        movie: str | None = None,
        *,
        unlabeled: bool = False,
        surprising: bool = False,
        model: str = "ridge",
        n: int | None = None,
    ) -> Rows[GenreView]:
        """Listed genres beside the audience's: for a movie, those that list none, surprises, or all."""
        trained = self._trained()
        at = None if movie is None else trained.catalog.index.resolve(movie)
        rows = Rows(
            GenreView, genre_views(trained, model, at, unlabeled=unlabeled, surprising=surprising, n=n)
        )
        if not rows:
            rows.notes.append(
                "Every movie lists a genre." if unlabeled else "No well-rated film is a surprise."
            )
        return rows

    def evaluate(self, protocol: str, **options: Any) -> Rows[Any]:
        """Run a protocol of docs/evaluation.md on the stored data, which it never changes."""
        from recommender import evaluation

        return evaluation.run(protocol, self.store.read, evaluation.Options(**options))

    def _trained(self) -> Trained:
        try:
            return self._shelf.get(self.store.state())
        except NotReadyError:  # a training may have swapped the file between the two reads
            return self._shelf.get(self.store.state())

    def _history(self, trained: Trained, user: str) -> dict[int, float]:
        history = self.store.history(user)
        if history is None:
            raise NotFoundError(f"There is no user {user!r}.")
        return trained.catalog.locate(history)

    def _traverse(self, trained: Trained, stored: Sequence[str] | None, histories: Ratings) -> Array:
        """The rule's scores from the store: from these users' AFFINE edges, or else from the histories."""
        assert self.store.traversal
        trained.rule.require_people()
        scores = np.full((len(histories), histories.n_movies), NEVER)
        for at, history in histories.batches(1):
            start = stored[at] if stored else favourites_of(trained, history)
            scored = trained.catalog.locate(self.store.traversal.suggest(start, trained.train_id))
            scores[at, list(scored)] = list(scored.values())
        return scores

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """One load or train at a time in a home. The lock dies with its process."""
        from filelock import FileLock, Timeout

        self.home.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.home / "busy.lock", blocking=False).acquire()
        except Timeout:
            raise NotReadyError("Another load or train is running. Try again when it has ended.") from None
        with lock:
            yield
