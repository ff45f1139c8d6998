"""How close the predicted stars come, and whether the stated certainty is honest."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from loader.core.errors import UsageError
from loader.core.messages import Option
from loader.core.packed import Array
from recommender.evaluation import splits
from recommender.evaluation.metrics import calibration_error
from recommender.evaluation.options import Experiment
from recommender.evaluation.results import RatingAccuracy
from recommender.evaluation.splits import Split
from recommender.models.training import Training
from recommender.models.traits.model import TRAITS, Traits, has_stars, no_stars
from recommender.models.traits.thresholds import Forecast
from recommender.rows import Rows

MOST_TRAITS = 256
BANDS = {"0": (0, 0), "1": (1, 1), "2-7": (2, 7), "8+": (8, np.inf)}  # a movie's training ratings
NEWCOMERS = "people with 5 ratings"


def ratings(data: Training, options: Experiment) -> Rows[RatingAccuracy]:
    if not all(0 <= traits <= MOST_TRAITS for traits in options.traits):
        raise UsageError(Option("traits"), f" lists whole numbers from 0 to {MOST_TRAITS}.")
    if not has_stars(data.ratings):
        raise no_stars()
    data, rows, curves = replace(data, ratings=data.ratings.rated()), [], {}
    for model in options.choose(("traits", "traits-no-graph"), ["traits"]):
        for traits in options.traits or [TRAITS]:
            parts = defaultdict(list)
            for rng in options.generators(3):
                for subset, table in _subsets(data, model, traits, rng):
                    parts[subset].append(table)
            for subset, tables in parts.items():
                stars, *forecast = np.concatenate(tables, axis=1)
                if len(stars):
                    figures = _figures(stars, Forecast(*forecast), data.like_from)
                    rows.append(RatingAccuracy(model, traits, subset, len(stars), *figures))
                if subset in ("all", NEWCOMERS) and len(stars):
                    curves[f"{model}, K = {traits}, {subset}"] = forecast[-1], stars >= data.like_from
    if options.plot:
        from recommender.evaluation.plots import plot_ratings

        plot_ratings(options.plot, curves, rows)
    return Rows(RatingAccuracy, rows)


def forecast_hidden(model: Traits, split: Split) -> Forecast:
    """Every hidden rating's forecast, for users who are placed from their given ratings."""
    parts = []
    for first, batch in split.given.batches(1000):
        posteriors = model.place(batch)
        parts += [
            model.forecast(posteriors, user, split.hidden.movies[first + user]) for user in range(len(batch))
        ]
    return Forecast(*np.hstack(parts))


def _subsets(
    data: Training, model: str, traits: int, rng: np.random.Generator
) -> Iterator[tuple[str, Array]]:
    """For each subset, an array of the true stars and their forecast."""

    def tested(split: Split) -> Array:
        fitted = Traits.fit(replace(data, ratings=split.train), traits, graph=model == "traits")
        return np.vstack([split.hidden.stars, *forecast_hidden(fitted, split)])

    split = splits.random_share(data.ratings, 0.1, rng)
    table, counts = tested(split), split.train.counts()[split.hidden.movies.values]
    yield "all", table
    for band, (least, most) in BANDS.items():
        yield f"movies with {band}", table[:, (counts >= least) & (counts <= most)]
    if (data.ratings.movies.lengths > splits.GIVEN).sum() >= 5:
        yield NEWCOMERS, tested(splits.newcomers(data.ratings, 0, rng))


def _figures(stars: Array, forecast: Forecast, like_from: float) -> list[float]:
    liked, probability = stars >= like_from, forecast.like_probability
    figures = (
        np.sqrt(np.mean((forecast.stars - stars) ** 2)),
        np.mean(np.abs(forecast.stars - stars)),
        np.mean((probability >= 0.5) == liked),
        -np.mean(np.log(np.maximum(np.where(liked, probability, 1 - probability), 1e-9))),
        calibration_error(probability, liked),
        np.mean((forecast.low <= stars) & (stars <= forecast.high)),
        np.mean(forecast.high - forecast.low),
    )
    return list(map(float, figures))
