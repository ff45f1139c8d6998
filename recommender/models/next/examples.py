"""What the network learns from: the last steps of real histories, seen by models that never had them."""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from loader.core.packed import Array, Ragged
from recommender.models.next.network import Network
from recommender.models.next.signals import GUESS, SIGNALS, Signals
from recommender.models.next.transitions import Transitions
from recommender.models.numerics.blocks import CORES, Blocks
from recommender.models.numerics.jit import hasten
from recommender.models.numerics.top import batch_size
from recommender.models.ratings import Ratings
from recommender.models.training import Training
from recommender.models.walk.model import Walk

EXAMPLES = 50_000  # at most, and no more than a SHARE of the events
SHARE = 0.05
SHORTENED = 0.15  # the share of the examples whose history is cut
EVENTS = 4_000_000  # of larger data, only some users give examples, and the walk is fitted on those


class _Plan(NamedTuple):
    sampled: Array  # marks the users who give examples
    held_back: Array  # for each user, how many of their last films those are
    transitions: Transitions  # of everyone, without those films
    training: Training  # without ratings
    rng: np.random.Generator


def fit_network(training: Training, histories: Blocks[Ragged]) -> Network:
    """The sampled users come together in one process, where the network is fitted."""
    rng, lengths = np.random.default_rng(training.seed), np.concatenate([*histories.gather(_lengths)])
    events, firsts = max(int(lengths.sum()), 1), histories.offsets(len)
    sampled = rng.random(len(lengths)) < EVENTS / events
    lengths = lengths * sampled
    each = min(EXAMPLES, SHARE * events) / max(int((lengths > 1).sum()), 1)
    held_back = np.minimum(np.floor(each + rng.random(len(lengths))), lengths // 2).astype(np.int32)
    transitions = Transitions.fit(histories.map(_shortened, firsts, held_back), training)
    bare = replace(training, ratings=Ratings.of([], 0), on_workers=None)
    samples = training.blocks.map(_sample, firsts, sampled)
    (network,) = samples.solved(
        _whole, _fitted, [_Plan(sampled, held_back, transitions, bare, rng)], large=True
    )
    return network


def _lengths(histories: Ragged) -> Array:
    return histories.lengths


def _shortened(histories: Ragged, first: int, held_back: Array) -> Ragged:
    return histories.first(histories.lengths - held_back[first : first + len(histories)])


def _sample(block: Ratings, first: int, sampled: Array) -> Ratings:
    return block.take(np.flatnonzero(sampled[first : first + len(block)])).in_order()


def _whole(sample: Ratings, plan: _Plan) -> Ratings:
    return sample


def _fitted(samples: list[Ratings], plan: _Plan) -> Network:
    rng = deepcopy(plan.rng)
    return Network.fit(*_examples(Ratings.joined(samples), plan, rng), GUESS, rng)


def _examples(events: Ratings, plan: _Plan, rng: np.random.Generator) -> tuple[Array, Array]:
    """Examples × candidates × signals, and which came next. Steps to any other film are left out."""
    from_end, training = events.from_end(), plan.training
    held_back = from_end < plan.held_back[plan.sampled][events.users]
    if not len(steps := np.flatnonzero(held_back)):
        return np.zeros((0, 1, SIGNALS), np.float32), steps
    signals = Signals.of(plan.transitions, replace(training, ratings=events.where(~held_back)))
    hasten(Walk.sums)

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
