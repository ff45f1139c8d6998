"""Each protocol's splits: those that are tested, and those that settings are chosen on."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from loader.core.errors import DataError, UsageError
from loader.core.messages import Option
from recommender.evaluation import splits
from recommender.evaluation.options import Experiment
from recommender.evaluation.splits import Split
from recommender.models.ratings import Ratings

Splitter = Callable[[Ratings, np.random.Generator, bool], Split]  # the last says whether it is for validation

LARGE = 500_000  # ratings, from which one cut has enough users
MOST_CUTS = 5


@dataclass(frozen=True)
class Design:
    tests: Sequence[Split]
    validate: Callable[[], Sequence[Split]]

    @cached_property
    def validations(self) -> Sequence[Split]:
        """None of their hidden rows is ever tested. Data that is too small has none."""
        with suppress(DataError):
            return self.validate()
        return []

    def for_validation(self) -> "Design":
        validations = self.validate()
        return Design(validations, lambda: validations)


def drawn(
    ratings: Ratings,
    options: Experiment,
    splitter: Splitter,
    own: Callable[[Ratings, Ratings], Split] = Split.of,
) -> Design:
    """Random splits, or what `own` makes of the caller's folds. Validation is within the training rows."""
    generators = options.generators(1 if options.folds else 3)
    if options.folds:
        tests, ratings = [own(*options.folds)], options.folds.train
    else:
        tests = [splitter(ratings, rng, False) for rng in generators]
    used = list(zip(tests, generators, strict=True))[: None if options.validation else 1]
    return _chosen(
        Design(tests, lambda: [splitter(test.untested(ratings), rng, True) for test, rng in used]), options
    )


def last_films(ratings: Ratings, options: Experiment) -> Design:
    """The film before the last is for validation."""
    test = Split.of(*options.folds) if options.folds else splits.last_film(ratings)
    return _chosen(Design([test], lambda: [splits.last_film(test.train)]), options)


def cuts(ratings: Ratings, options: Experiment) -> Design:
    """Each of the last few tenths is tested. Earlier tenths are for validation."""
    if options.folds:
        test = Split.of(*options.folds, among=options.folds.train.movies.lengths > 0)
        return _chosen(Design([test], lambda: [splits.at_moment(ratings, 0.9, 1)]), options)
    is_large = len(ratings.stars) >= LARGE
    if (count := options.repeats or (1 if is_large else MOST_CUTS)) > MOST_CUTS:
        raise UsageError(
            Option("repeats"), f" is at most {MOST_CUTS} here: each cut tests a tenth of the ratings."
        )
    validation = (8, 9) if is_large and count == 1 else (2, 10 - MOST_CUTS)

    def tenths(first: int, last: int) -> list[Split]:
        found = []
        for tenth in range(first, last):
            with suppress(DataError):  # nobody came back in that tenth
                found.append(splits.at_moment(ratings, tenth / 10, (tenth + 1) / 10))
        if not found:
            raise DataError("The data has no user with ratings both before and after a cut.")
        return found

    return _chosen(Design(tenths(10 - count, 10), lambda: tenths(*validation)), options)


def _chosen(design: Design, options: Experiment) -> Design:
    return design.for_validation() if options.validation else design
