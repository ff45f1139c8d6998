"""The protocols that hide likes, and ask each model to find them among the whole catalogue."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from loader.packed import Array, Ragged, starts_of
from recommender.evaluation import splits
from recommender.evaluation.baselines import SharedLinks
from recommender.evaluation.metrics import hidden_stars, mean_and_error, ndcg
from recommender.evaluation.options import Options
from recommender.evaluation.splits import Split
from recommender.models.ranking import NEVER, Model, batch_size, hide_seen, top
from recommender.models.ratings import DISLIKE_UP_TO, LIKE_FROM, SEEN
from recommender.models.training import Training
from recommender.rows import Rows

Fit = Callable[[Training], Model]
Splitter = Callable[[np.random.Generator], Split]

FITS: dict[str, Fit] = {
    "blend": lambda training: training.blend,
    "rule": lambda training: training.rule,
    "traits": lambda training: training.traits,
    "shared-links": SharedLinks.fit,
    "popular": lambda training: training.popular,
}


@dataclass(frozen=True)
class RankingAccuracy:
    model: str
    ndcg: float  # at 10
    ndcg_se: float
    recall: float
    disliked_per_100: float
    coverage: float  # the share of the catalogue that one split's lists hold
    users: int


@dataclass(frozen=True)
class Holdout:
    model: str
    hit_rate: float  # the share of users with a hidden like in their top 30
    hit_rate_se: float
    coverage: float
    users: int


def likes(data: Training, options: Options) -> Rows[RankingAccuracy]:
    return _accuracy(data, options, lambda rng: splits.random_share(data.ratings, 0.2, rng))


def new_user(data: Training, options: Options) -> Rows[RankingAccuracy]:
    return _accuracy(data, options, lambda rng: splits.newcomers(data.ratings, data.like_from, rng))


def new_movie(data: Training, options: Options) -> Rows[RankingAccuracy]:
    return _accuracy(
        data, options, lambda rng: splits.new_movies(data.ratings, rng), ("blend", "shared-links")
    )


def recbole(data: Training, options: Options) -> Rows[RankingAccuracy]:
    """Published figures are from bare interactions, so the models get no stars here either."""
    core = splits.core(data.ratings.likes(3), 10)
    core = replace(core, stars=np.full_like(core.stars, LIKE_FROM))
    return _accuracy(replace(data, like_from=LIKE_FROM), options, lambda rng: splits.by_user(core, rng))


def holdout(data: Training, options: Options) -> Rows[Holdout]:
    default = ("blend", "rule") if data.graph.has_people else ("blend",)
    hits, coverages = defaultdict(list), defaultdict(list)
    splitter: Splitter = lambda rng: splits.holdout(data.ratings, data.like_from, rng)  # noqa: E731
    for name, split, lists in run(data, options, splitter, 30, default):
        hits[name].append((hidden_stars(lists, split.hidden, 30) >= data.like_from).any(axis=1))
        coverages[name].append(coverage(lists, split))
    rows = []
    for name, parts in hits.items():
        hit = np.concatenate(parts)
        rows.append(Holdout(name, *mean_and_error(hit), float(np.mean(coverages[name])), len(hit)))
    return Rows(Holdout, rows)


def run(
    data: Training, options: Options, splitter: Splitter, n: int, default: tuple[str, ...] = ("blend",)
) -> Iterator[tuple[str, Split, Ragged]]:
    """Each model's top `n` for the tested users of each split. `popular` is always among them."""
    names = [*options.choose(tuple(FITS), default), *options.peers, "popular"]
    for rng in options.generators(3):
        split = splitter(rng)
        training = data if split.train is data.ratings else replace(data, ratings=split.train)
        for name in dict.fromkeys(names):
            yield name, split, _lists({**FITS, **options.peers}[name](training), split, n)


def coverage(lists: Ragged, split: Split) -> float:
    offered = split.train.n_movies if split.candidates is None else split.candidates.sum()
    return float(len(np.unique(lists.values)) / offered)


def _lists(model: Model, split: Split, n: int) -> Ragged:
    size, parts = batch_size(split.train.n_movies), []
    for (_, given), (_, masked) in zip(
        split.given.batches(size), (split.masked or split.given).batches(size), strict=True
    ):
        scores = hide_seen(model.scores(given), masked)
        if split.candidates is not None:
            scores[:, ~split.candidates] = NEVER
        parts.append(top(scores, n))
    lengths = np.concatenate([part.lengths for part in parts])
    return Ragged(np.concatenate([part.values for part in parts]), starts_of(lengths))


def _accuracy(
    data: Training, options: Options, splitter: Splitter, default: tuple[str, ...] = ("blend",)
) -> Rows[RankingAccuracy]:
    by_user: dict[str, list[Array]] = defaultdict(list)
    coverages = defaultdict(list)
    for name, split, lists in run(data, options, splitter, 10, default):
        stars, relevant = (
            hidden_stars(lists, split.hidden, 10),
            split.hidden.likes(data.like_from).movies.lengths,
        )
        stars, relevant = stars[relevant > 0], relevant[relevant > 0]
        hits, disliked = stars >= data.like_from, (stars > SEEN) & (stars <= DISLIKE_UP_TO)
        by_user[name].append(
            np.array([ndcg(hits, relevant), hits.sum(axis=1) / relevant, 100 * disliked.mean(axis=1)])
        )
        coverages[name].append(coverage(lists, split))
    rows = []
    for name, parts in by_user.items():
        gains, *others = np.hstack(parts)
        figures = mean_and_error(gains)
        means = [float(np.mean(values)) for values in (*others, coverages[name])]
        rows.append(RankingAccuracy(name, *figures, means[0], means[1], means[2], len(gains)))
    return Rows(RankingAccuracy, rows)
