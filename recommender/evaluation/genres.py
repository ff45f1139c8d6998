"""The genre paper's test: is a movie's top predicted genre one that it lists?"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from loader.core.errors import DataError, UsageError
from loader.core.messages import Option
from loader.core.packed import Array, Ragged
from loader.core.schema import GENRE
from recommender.evaluation.metrics import compared
from recommender.evaluation.options import Experiment
from recommender.evaluation.peers import checked, scores_of
from recommender.evaluation.report import Report
from recommender.evaluation.results import GenreAccuracy
from recommender.models.genres.audience import labels_of
from recommender.models.genres.bernoulli import CORRELATED, STARS, Bernoulli, correlations
from recommender.models.genres.ridge import Ridge
from recommender.models.numerics.sparse import sparse
from recommender.models.numerics.top import NEVER, batch_size, top
from recommender.models.ratings import Ratings
from recommender.models.training import Training

Scored = Iterator[tuple[str, Array]]  # names, each with its tested movies × genres

TESTED = 0.2
VOTERS = 20
SHARES = (0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
REPEATS = {"bernoulli": 100, "ridge": 40}
ML_1M = (3706, 18)  # its rated movies and genres
TABLE_1 = {
    "prior": (24.12, 24.12),
    "r=1": (71.70, 73.04),
    "r=2": (73.40, 75.20),
    "r=3": (79.50, 81.30),
    "r=4": (79.80, 81.20),
    "r=5": (76.00, 78.20),
    "combined": (83.80, 84.80),
}


def genres(data: Training, options: Experiment) -> Report[GenreAccuracy]:
    if not 0 < options.train_share <= 1 - TESTED:
        raise UsageError(Option("train_share"), f" is above 0 and at most {1 - TESTED}.")
    options.refuse_peers_called(TABLE_1)
    test, models = GenreTest(data, options), options.choose(tuple(REPEATS), tuple(REPEATS))
    repeats = {model: REPEATS.get(model, REPEATS["ridge"]) for model in models}
    table = test.run(repeats, options.train_share)
    if options.plot:
        from recommender.evaluation.plots import plot_genres

        few = dict.fromkeys(models, 10)
        curves = {share: test.rows(test.run(few, share), share) for share in SHARES}
        names = [data.graph.names[entity] for entity in test.entities]
        plot_genres(options.plot, curves, test.labels[test.movies], test.correlations, names)
    splits = partial(test.splits, max(repeats.values()), options.train_share)
    return Report(GenreAccuracy, test.rows(table, options.train_share), [], table, splits)


class GenreTest:
    def __init__(self, data: Training, options: Experiment) -> None:
        self._data, self._options = data, options
        self.entities, self.labels = labels_of(data.graph)
        self.movies = np.flatnonzero((data.ratings.counts() > 0) & self.labels.any(axis=1))
        if len(self.movies) < 1 / TESTED:
            cure = "Add them with ", Option("with"), "."
            raise DataError("This protocol needs rated movies that list genres.", cure=cure)
        self.correlations = correlations(self.labels[self.movies])
        self._near = self.labels + self.labels @ (self.correlations > CORRELATED) > 0

    def run(self, repeats: Mapping[str, int], share: float) -> pd.DataFrame:
        """A row for each split, model and tested movie."""
        tables = []
        for model, count in repeats.items():
            predict = self._peer(model) if model in self._options.peers else partial(self._ours, model)
            for split, rng in enumerate(self._options.generators(count), 1):
                train, tested = self._split(share, rng)
                for name, scores in predict(train, tested, rng):
                    best = scores.argmax(axis=-1)
                    hits = {
                        "exact": 100 * self.labels[tested, best],
                        "correlated": 100.0 * self._near[tested, best],
                    }
                    tables.append(pd.DataFrame({"split": split, "model": name, "movie_id": tested, **hits}))
        return pd.concat(tables, ignore_index=True)

    def rows(self, table: pd.DataFrame, share: float) -> list[GenreAccuracy]:
        paper = TABLE_1 if (len(self.movies), len(self.entities)) == ML_1M and share == SHARES[-1] else {}
        paired = compared(
            table.iloc[np.argsort(table["model"] != "combined", kind="stable")], "exact", "movie_id"
        )
        rows = []
        for name, own in table.groupby("model", sort=False):
            rates = own.groupby("split")[["exact", "correlated"]].mean().to_numpy(float)
            figures = np.column_stack([rates.mean(axis=0), rates.std(axis=0)]).ravel().tolist()
            rows.append(
                GenreAccuracy(
                    str(name), *figures, *paper.get(str(name), (None, None)), *paired[str(name)].paired
                )
            )
        return rows

    def splits(self, count: int, share: float) -> pd.DataFrame:
        tables = []
        for split, rng in enumerate(self._options.generators(count), 1):
            train, tested = self._split(share, rng)
            for part, movies in {"train": np.flatnonzero(train), "test": tested}.items():
                tables.append(pd.DataFrame({"split": split, "part": part, "movie_id": movies}))
        return pd.concat(tables, ignore_index=True)

    def _split(self, share: float, rng: np.random.Generator) -> tuple[Array, Array]:
        """Marks the movies to learn from, and lists those to test."""
        tested, rest = np.split(rng.permutation(self.movies), [round(TESTED * len(self.movies))])
        train = np.zeros(len(self.labels), bool)
        train[rest[: max(1, round(share * len(self.movies)))]] = True
        return train, tested

    def _ours(self, model: str, train: Array, tested: Array, rng: np.random.Generator) -> Scored:
        if model == "ridge":
            yield "ridge", self._data.once(Ridge.fit).probabilities(self.labels, train[None], rng)[0, tested]
            return
        log_joint = self._bernoulli.log_joint(self.labels, train, tested)
        yield "prior", self.labels[train].sum(axis=0)
        yield from zip((f"r={star}" for star in STARS), log_joint, strict=True)
        yield "combined", log_joint.sum(axis=0)

    def _peer(self, name: str) -> Callable[[Array, Array, np.random.Generator], Scored]:
        """It is fitted on a graph without genres. For one that only ranks, a fan's top films vote."""
        graph, n_movies = self._data.graph, len(self.labels)
        kept = ~graph.is_of(GENRE, graph.links.values)
        movies, entities = graph.links.rows[kept], graph.links.values[kept]
        graph = replace(
            graph,
            links=Ragged.group(movies, entities, n_movies),
            films=Ragged.group(entities, movies, len(graph)),
        )
        peer = self._options.peers[name](replace(self._data, graph=graph))

        def predict(train: Array, tested: Array, rng: np.random.Generator) -> Scored:
            labels = self.labels * train[:, None]
            if hasattr(peer, "genres"):
                yield name, checked(name, peer.genres(labels), labels.shape)[tested]
                return
            fans = Ratings.of([{movie: 5.0} for movie in tested.tolist()], n_movies)
            lists = (
                top(np.where(train, scores_of(name, peer, batch), NEVER), VOTERS)
                for _, batch in fans.batches(batch_size(n_movies))
            )
            yield name, np.vstack([sparse(voters, n_movies) @ labels for voters in lists])

        return predict

    @cached_property
    def _bernoulli(self) -> Bernoulli:
        return Bernoulli.of(self._data.blocks)
