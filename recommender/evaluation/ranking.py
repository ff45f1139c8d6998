"""The protocols that hide likes, and ask each model to find them among the whole catalogue."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from loader.core.errors import DataError
from loader.core.notes import note_count
from recommender.evaluation import designs, splits
from recommender.evaluation.contest import Contest
from recommender.evaluation.designs import Design
from recommender.evaluation.metrics import compared
from recommender.evaluation.options import Experiment, Folds
from recommender.evaluation.report import Report, rows_of
from recommender.evaluation.results import Holdout, RankingAccuracy
from recommender.evaluation.splits import Split
from recommender.models.blend.mix import OF_TIME
from recommender.models.ratings import FEWEST_STARS, LIKE_FROM, Ratings
from recommender.models.training import Training

CUTOFF, HOLDOUT_CUTOFF = 10, 30
FEWEST = 5  # ratings of a movie in `next`
ML_1M = (999_611, 6040)  # its rows and users in `next`
PUBLISHED = {"SASRec": 0.134, "BERT4Rec": 0.154, "SASRec+": 0.186}  # on that, in arXiv 2309.07602


def likes(data: Training, options: Experiment) -> Report[RankingAccuracy]:
    design = designs.drawn(data.ratings, options, partial(splits.random_share, share=0.2))
    return _accuracy(at_random(data, options, design))


def new_user(data: Training, options: Experiment) -> Report[RankingAccuracy]:
    return _accuracy(at_random(data, options, newcomers(data, options)))


def new_movie(data: Training, options: Experiment) -> Report[RankingAccuracy]:
    def own(train: Ratings, test: Ratings) -> Split:
        new = (test.counts() > 0) & (train.counts() == 0)
        return replace(Split.of(train, test.where(new[test.movies.values])), candidates=new)

    design, graph = designs.drawn(data.ratings, options, splits.new_movies, own), data.graph
    data = replace(data, graph=graph.without_users_tags())
    report = _accuracy(at_random(data, options, design), ("blend", "shared-links"))
    note_count(report.notes, np.count_nonzero(graph.taggers), "Users' tags left out, as a new film has none")
    return report


def recbole(data: Training, options: Experiment) -> Report[RankingAccuracy]:
    """Published figures are from bare interactions, so the models get no stars here either."""

    def bare(ratings: Ratings) -> Ratings:
        return replace(ratings, stars=np.full_like(ratings.stars, LIKE_FROM))

    if options.folds:
        options = replace(options, folds=Folds(*(bare(fold.likes(3)) for fold in options.folds)))
    design = designs.drawn(bare(splits.core(data.ratings.likes(3), 10)), options, splits.by_user)
    return _accuracy(at_random(replace(data, like_from=LIKE_FROM), options, design))


def holdout(data: Training, options: Experiment) -> Report[Holdout]:
    design = designs.drawn(data.ratings, options, partial(splits.holdout, like_from=data.like_from))
    contest = at_random(data, options, design, HOLDOUT_CUTOFF)
    table, coverages = contest.run(
        ("blend", "rule") if data.graph.has_makers else ("blend",), contest.accuracy
    )
    rows = [
        Holdout(name, hits.mean, hits.error, coverages[name], hits.rows, *hits.paired)
        for name, hits in compared(table, "hit_rate").items()
    ]
    return Report(Holdout, rows, contest.notes, table, partial(rows_of, design.tests), contest.chosen)


def next_film(data: Training, options: Experiment) -> Report[RankingAccuracy]:
    """Any film counts as found, whatever its stars."""
    ratings, notes = _dated(data.ratings)
    kept = (ratings.counts() >= FEWEST) | bool(options.folds)
    ratings = ratings.where(kept[ratings.movies.values])
    design = designs.last_films(ratings, options)
    if not options.folds:
        design = replace(design, tests=[replace(split, candidates=kept) for split in design.tests])
    report = _accuracy(
        Contest(data, options, design, options.cutoff or CUTOFF, FEWEST_STARS, notes), ("next", "blend")
    )
    is_theirs = (len(ratings.stars), report[0].users) == ML_1M and not (options.folds or options.validation)
    if is_theirs and options.cutoff in (None, CUTOFF):
        for name, figure in PUBLISHED.items():
            report.append(RankingAccuracy(f"{name} (published)", figure, difference=figure - report[0].ndcg))
    return report


def future(data: Training, options: Experiment) -> Report[RankingAccuracy]:
    ratings, notes = _dated(data.ratings)
    if options.folds and (times := options.folds.test.times) is not None and ratings.times is not None:
        note_count(
            notes,
            (times < np.floor(ratings.times.max())).sum(),
            "Test rows that are older than the last training row",
        )
    design = designs.cuts(ratings, options)
    return _accuracy(Contest(data, options, design, options.cutoff or CUTOFF, data.like_from, notes))


def newcomers(data: Training, options: Experiment) -> Design:
    def own(train: Ratings, test: Ratings) -> Split:
        new = (test.movies.lengths > 0) & (train.movies.lengths == 0)
        if not new.any():
            raise DataError("This protocol needs a test fold of users who are not in the training fold.")
        return splits.of_newcomers(train, test, new, data.like_from, np.random.default_rng(options.seed))

    return designs.drawn(data.ratings, options, partial(splits.newcomers, like_from=data.like_from), own)


def at_random(data: Training, options: Experiment, design: Design, cutoff: int = CUTOFF) -> Contest:
    """A random split hides films of any age, so `blend` leaves time out unless it is told otherwise."""
    off = {f"blend.{name}": 0 for name in OF_TIME if f"blend.{name}" not in options.changed}
    notes = []
    if off and data.ratings.has_times():
        notes.append(f"A random split has no present, so here these are 0: {', '.join(off)}.")
    data = replace(data, changed={**data.changed, **off})
    return Contest(data, options, design, options.cutoff or cutoff, data.like_from, notes)


def _dated(ratings: Ratings) -> tuple[Ratings, list[str]]:
    if not ratings.has_times():
        raise DataError("This protocol needs ratings or views that have dates.")
    dated, notes = ratings.dated(), list[str]()
    note_count(notes, (~dated).sum(), "Rows that no split by time can use, as they have no date")
    return ratings.where(dated), notes


def _accuracy(contest: Contest, default: Sequence[str] = ("blend",)) -> Report[RankingAccuracy]:
    table, coverages = contest.run(default, contest.accuracy)
    means, rows = table.groupby("model")[["recall", "disliked_per_100"]].mean(), []
    for name, gains in compared(table, "ndcg").items():
        recall, disliked = map(float, means.loc[name].to_numpy())
        rows.append(
            RankingAccuracy(
                name, gains.mean, gains.error, recall, disliked, coverages[name], gains.rows, *gains.paired
            )
        )
    return Report(
        RankingAccuracy, rows, contest.notes, table, partial(rows_of, contest.design.tests), contest.chosen
    )
