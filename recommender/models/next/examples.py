"""What the network learns from: the last steps of real histories, seen by models that never had them."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from loader.core.packed import Array
from recommender.models.next.signals import SIGNALS, Signals
from recommender.models.numerics.products import CORES
from recommender.models.numerics.top import batch_size
from recommender.models.training import Training
from recommender.models.walk.model import Walk

EXAMPLES = 50_000  # at most, and no more than a SHARE of the events
SHARE = 0.05
SHORTENED = 0.15  # the share of the examples whose history is cut
EVENTS = 4_000_000  # of larger data, only some users give examples, and the walk is fitted on those


def examples(training: Training, rng: np.random.Generator) -> tuple[Array, Array]:
    """Examples × candidates × signals, and which came next. Steps to any other film are left out."""
    events = training.in_order()
    from_end, sampled = events.from_end(), rng.random(len(events)) < EVENTS / len(events.stars)
    lengths = events.movies.lengths * sampled
    each = min(EXAMPLES, SHARE * len(events.stars)) / max(int((lengths > 1).sum()), 1)
    held_back = from_end < np.minimum(np.floor(each + rng.random(len(events))), lengths // 2)[events.users]
    steps, rest = np.flatnonzero(held_back), replace(training, ratings=events.where(~held_back))
    if not len(steps):
        return np.zeros((0, 1, SIGNALS), np.float32), steps
    rest.reuse(Walk.fit, Walk.fit(replace(rest, ratings=rest.ratings.take(np.flatnonzero(sampled)))))
    signals = Signals.fit(rest)

    # Some examples lose the films before their last few, as someone may be new, or turn to something else.
    kept = np.where(rng.random(len(steps)) < SHORTENED, rng.geometric(0.5, len(steps)), np.inf)
    lost = np.where(rng.random(len(steps)) < 0.5, rng.geometric(0.2, len(steps)), np.inf)

    def described(some: Array) -> tuple[Array, Array]:
        histories, watched = events.take(events.users[steps[some]]), events.movies.values[steps[some]]
        own = some[histories.users]
        back = histories.from_end() - from_end[steps[own]]
        candidates = signals(
            histories.where((back > 0) & ((back <= kept[own]) | (back > kept[own] + lost[own])))
        )
        found, chosen = np.nonzero(candidates.movies == training.original[watched, None])
        return candidates.signals[found], chosen

    with ThreadPoolExecutor(CORES) as pool:
        parts = pool.map(
            described, np.array_split(np.arange(len(steps)), -(-len(steps) // batch_size(events.n_movies)))
        )
        described_steps, chosen = map(np.concatenate, zip(*parts, strict=True))
    return described_steps, chosen
