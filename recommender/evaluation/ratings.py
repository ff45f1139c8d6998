"""How close the predicted stars come, and whether the stated certainty is honest."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from loader.core.errors import DataError, UsageError
from loader.core.messages import Option
from loader.core.packed import Array
from recommender.evaluation import designs, splits
from recommender.evaluation.metrics import calibration_error, mean_and_error
from recommender.evaluation.options import Experiment, Folds
from recommender.evaluation.peers import scores_of
from recommender.evaluation.report import Report, rows_of
from recommender.evaluation.results import RatingAccuracy
from recommender.evaluation.splits import Split
from recommender.models.numerics.jit import expect
from recommender.models.numerics.top import batch_size
from recommender.models.ratings import FEWEST_STARS
from recommender.models.settings import SETTINGS
from recommender.models.training import Training
from recommender.models.traits.drift import drift
from recommender.models.traits.model import Traits, no_stars
from recommender.models.traits.thresholds import Forecast

BANDS = {"0": (0, 0), "1": (1, 1), "2-7": (2, 7), "8+": (8, np.inf)}  # a movie's training ratings
NEWCOMERS = "people with 5 ratings"

Predict = Callable[
    [Training, Split], dict[str, Array]
]  # the `stars` of each hidden rating, or its `Forecast`


def ratings(data: Training, options: Experiment) -> Report[RatingAccuracy]:
    most = SETTINGS["traits.rank"].most
    if not all(0 <= traits <= most for traits in options.traits):
        raise UsageError(Option("traits"), f" lists whole numbers from 0 to {most}.")
    if not data.totals.has_stars:
        raise no_stars()
    rated = data.ratings.rated()
    options = replace(options, folds=options.folds and Folds(*(fold.rated() for fold in options.folds)))
    tests = designs.drawn(rated, options, partial(splits.random_share, share=0.1)).tests
    newcomers: Sequence[Split] = []
    if not options.folds:
        with suppress(DataError):  # too few users have more than five ratings
            newcomers = designs.drawn(rated, options, partial(splits.newcomers, like_from=0)).tests

    rows, curves, by_user, first = [], {}, [], dict[str, pd.DataFrame]()
    for name, traits, predict in _models(data, options):
        table = _tested(data, tests, predict)
        bands = {f"movies with {band}": table[table["known"].between(*ends)] for band, ends in BANDS.items()}
        subsets = {"all": table, **bands}
        if newcomers:
            subsets[NEWCOMERS] = _tested(data, newcomers, predict)
        for subset, own in subsets.items():
            if own.empty:
                continue
            row = RatingAccuracy(name, traits, subset, len(own), *_figures(own, data.like_from))
            rows.append(_beside(row, own, first[subset]) if first else row)
            if subset in ("all", NEWCOMERS) and "like_probability" in own:
                curves[f"{name}, K = {traits}, {subset}"] = (
                    own["like_probability"].to_numpy(),
                    own["rating"].to_numpy() >= data.like_from,
                )
        first = first or subsets
        by_user.append(_by_user(table.assign(model=name)).assign(traits=traits))
    if options.plot:
        from recommender.evaluation.plots import plot_ratings

        plot_ratings(options.plot, curves, [row for row in rows if row.traits is not None])
    return Report(RatingAccuracy, rows, [], pd.concat(by_user, ignore_index=True), partial(rows_of, tests))


def forecast_hidden(model: Traits, split: Split) -> Forecast:
    """Every hidden rating's forecast, for users who are placed from their given ratings."""
    parts = []
    expect(len(split.given))
    for first, batch in split.given.batches(1000):
        posteriors = model.place(batch)
        parts += [
            model.forecast(posteriors, user, split.hidden.movies[first + user]) for user in range(len(batch))
        ]
    return Forecast(*np.hstack(parts))


def _models(data: Training, options: Experiment) -> Iterator[tuple[str, int | None, Predict]]:
    def ours(name: str, traits: int, training: Training, split: Split) -> dict[str, Array]:
        fitted = Traits.fit(
            replace(training, changed={**data.changed, "traits.rank": traits}), name != "traits-no-graph"
        )
        forecast = forecast_hidden(fitted, split)
        return (
            {"stars": _with_drift(fitted, split, forecast.stars)}
            if name == "traits-timed"
            else forecast._asdict()
        )

    def theirs(name: str, training: Training, split: Split) -> dict[str, Array]:
        peer, size = options.peers[name](training), batch_size(training.ratings.n_movies)
        batches = zip(split.given.batches(size), split.hidden.batches(size), strict=True)
        stars = [
            scores_of(name, peer, given)[hidden.users, hidden.movies.values]
            for (_, given), (_, hidden) in batches
        ]
        return {"stars": np.concatenate(stars).clip(FEWEST_STARS, 5)}

    timed = ["traits-timed"] if data.ratings.has_times() else []
    for name in options.choose(
        ["traits", "traits-no-graph", *timed], ["traits", *([] if options.traits else timed)]
    ):
        if name in options.peers:
            yield name, None, partial(theirs, name)
            continue
        for traits in options.traits or [int(data.setting("traits.rank"))]:
            yield name, traits, partial(ours, name, traits)


def _with_drift(model: Traits, split: Split, stars: Array) -> Array:
    given, hidden = split.given, split.hidden
    if given.times is None or hidden.times is None:
        raise DataError("traits-timed needs dates in both folds.")
    residuals = given.stars - forecast_hidden(model, replace(split, hidden=given)).stars
    shifts = map(
        drift,
        given.movies.split(given.times),
        given.movies.split(residuals),
        hidden.movies.split(hidden.times),
    )
    shifted: Array = (stars + np.concatenate(list(shifts))).clip(FEWEST_STARS, 5)
    return shifted


def _tested(data: Training, tests: Sequence[Split], predict: Predict) -> pd.DataFrame:
    """A row for each hidden rating. `known` is its movie's number of training ratings."""
    tables = []
    for number, split in enumerate(tests, 1):
        hidden, forecast = split.hidden, predict(replace(data, ratings=split.train), split)
        known = split.train.counts()[hidden.movies.values]
        columns = {"split": number, "user": split.users[hidden.users], "known": known, "rating": hidden.stars}
        tables.append(
            pd.DataFrame({**columns, **forecast, "error": np.float64(forecast["stars"] - hidden.stars)})
        )
    return pd.concat(tables, ignore_index=True)


def _by_user(table: pd.DataFrame) -> pd.DataFrame:
    errors = table.assign(square=table["error"] ** 2, size=table["error"].abs()).groupby(
        ["split", "model", "user"]
    )
    means = errors.agg(ratings=("size", "size"), rmse=("square", "mean"), mae=("size", "mean"))
    return means.assign(rmse=means["rmse"] ** 0.5).reset_index()


def _beside(row: RatingAccuracy, own: pd.DataFrame, first: pd.DataFrame) -> RatingAccuracy:
    """With the difference in RMSE, which is that in mean squared error ÷ the sum of the two RMSEs."""
    ours, theirs = (table["error"].to_numpy() ** 2 for table in (own, first))
    terms = (ours - theirs) / max(ours.mean() ** 0.5 + theirs.mean() ** 0.5, 1e-9)
    difference, error = mean_and_error(terms, own["user"].to_numpy())
    return replace(row, difference=difference, difference_se=error)


def _figures(table: pd.DataFrame, like_from: float) -> list[float]:
    stars, errors = table["rating"].to_numpy(), table["error"].to_numpy()
    sizes = [float(np.sqrt(np.mean(errors**2))), float(np.mean(np.abs(errors)))]
    if "like_probability" not in table:
        return sizes
    forecast = Forecast(*(table[column].to_numpy() for column in Forecast._fields))
    liked, probability = stars >= like_from, forecast.like_probability
    figures = (
        np.mean((probability >= 0.5) == liked),
        -np.mean(np.log(np.maximum(np.where(liked, probability, 1 - probability), 1e-9))),
        calibration_error(probability, liked),
        np.mean((forecast.low <= stars) & (stars <= forecast.high)),
        np.mean(forecast.high - forecast.low),
    )
    return [*sizes, *map(float, figures)]
