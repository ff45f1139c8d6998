"""The protocols that hide likes, and ask each model to find them among the whole catalogue."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from loader.core.packed import Array, Ragged, starts_of
from recommender.answers.ranker import Ranker, Scorer
from recommender.evaluation import splits
from recommender.evaluation.baselines import SharedLinks
from recommender.evaluation.metrics import hidden_stars, mean_and_error, ndcg
from recommender.evaluation.options import Experiment
from recommender.evaluation.results import Holdout, RankingAccuracy
from recommender.evaluation.splits import Split
from recommender.models.numerics.top import batch_size, top
from recommender.models.popular import Popular
from recommender.models.protocol import Scope, Scores
from recommender.models.ratings import DISLIKE_UP_TO, FEWEST_STARS, LIKE_FROM, Ratings, is_like
from recommender.models.registry import MODELS
from recommender.models.training import Training
from recommender.rows import Rows

Splitter = Callable[[np.random.Generator], Split]

BASELINES = {"shared-links": SharedLinks.fit}


def likes(data: Training, options: Experiment) -> Rows[RankingAccuracy]:
    return _accuracy(data, options, lambda rng: splits.random_share(data.ratings, 0.2, rng))


def new_user(data: Training, options: Experiment) -> Rows[RankingAccuracy]:
    return _accuracy(data, options, lambda rng: splits.newcomers(data.ratings, data.like_from, rng))


def new_movie(data: Training, options: Experiment) -> Rows[RankingAccuracy]:
    return _accuracy(
        data, options, lambda rng: splits.new_movies(data.ratings, rng), ("blend", "shared-links")
    )


def recbole(data: Training, options: Experiment) -> Rows[RankingAccuracy]:
    """Published figures are from bare interactions, so the models get no stars here either."""
    core = splits.core(data.ratings.likes(3), 10)
    core = replace(core, stars=np.full_like(core.stars, LIKE_FROM))
    return _accuracy(replace(data, like_from=LIKE_FROM), options, lambda rng: splits.by_user(core, rng))


def holdout(data: Training, options: Experiment) -> Rows[Holdout]:
    default = ("blend", "rule") if data.graph.has_makers else ("blend",)
    hits, coverages = defaultdict(list), defaultdict(list)
    splitter = partial(splits.holdout, data.ratings, data.like_from)
    for name, split, lists in run(data, options, splitter, 30, default):
        hits[name].append(is_like(hidden_stars(lists, split.hidden, 30), data.like_from).any(axis=1))
        coverages[name].append(coverage(lists, split))
    rows = []
    for name, parts in hits.items():
        hit = np.concatenate(parts)
        rows.append(Holdout(name, *mean_and_error(hit), float(np.mean(coverages[name])), len(hit)))
    return Rows(Holdout, rows)


def run(
    data: Training, options: Experiment, splitter: Splitter, n: int, default: tuple[str, ...] = ("blend",)
) -> Iterator[tuple[str, Split, Ragged]]:
    """Each model's top `n` for the tested users of each split. `popular` is always among them."""
    names = [*options.choose([*MODELS, *BASELINES], default), *options.peers, "popular"]
    for rng in options.generators(3):
        split = splitter(rng)
        training = data if split.train is data.ratings else replace(data, ratings=split.train)
        for name in dict.fromkeys(names):
            score, scope = _fit(name, training, options), Scope(allowed=split.candidates)
            ranker = Ranker(score, training.once(Popular.fit), data.original, scope)
            yield name, split, _lists(ranker, split.given, n)


def coverage(lists: Ragged, split: Split) -> float:
    offered = split.train.n_movies if split.candidates is None else split.candidates.sum()
    return float(len(np.unique(lists.values)) / offered)


def _fit(name: str, training: Training, options: Experiment) -> Scorer:
    if fit := {**BASELINES, **options.peers}.get(name):
        peer = fit(training)
        return lambda histories, _: Scores(np.asarray(peer.scores(histories)))
    return training.once(MODELS[name].fit).score


def _lists(ranker: Ranker, given: Ratings, n: int) -> Ragged:
    movies, lengths = [], []
    for _, batch in given.batches(batch_size(given.n_movies)):
        scores = ranker.candidates(batch)
        best = top(ranker.filtered(scores.values, scores.movies), n)
        movies.append(scores.movies[best.values])
        lengths.append(best.lengths)
    return Ragged(np.concatenate(movies), starts_of(np.concatenate(lengths)))


def _accuracy(
    data: Training, options: Experiment, splitter: Splitter, default: tuple[str, ...] = ("blend",)
) -> Rows[RankingAccuracy]:
    by_user: dict[str, list[Array]] = defaultdict(list)
    coverages = defaultdict(list)
    for name, split, lists in run(data, options, splitter, 10, default):
        relevant = split.hidden.likes(data.like_from).movies.lengths
        stars, relevant = hidden_stars(lists, split.hidden, 10)[relevant > 0], relevant[relevant > 0]
        hits, disliked = is_like(stars, data.like_from), (stars >= FEWEST_STARS) & (stars <= DISLIKE_UP_TO)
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
