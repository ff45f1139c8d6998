"""Which of a user's last films lead to a listed one."""

import numpy as np

from loader.core.packed import Array
from recommender.models.explaining import Cause, UserHistory
from recommender.models.next.transitions import AFTER, BEFORE, PRIOR, Transitions

SEVERAL = 1.05  # one viewer adds at most 1 to a count, so a count above this is of several
WORDINGS = {AFTER: "people go on to this after {films}", BEFORE: "people watch this shortly before {films}"}


def in_a_row(transitions: Transitions, history: UserHistory, movies: Array) -> list[Cause | None]:
    """For each movie, the films that pull most among those that it comes after, or else before."""
    latest = transitions.latest(history.batch.take(np.array([history.user])))
    steps = transitions.steps(latest)
    found = np.flatnonzero(np.isin(steps.targets, movies))
    sources = latest.movies.values[-1 - steps.back[found]]
    cells = _places(steps.targets[found], movies), _places(sources, history.movies)
    viewers = transitions.viewers[transitions.original[sources], None] + PRIOR
    counts, pulls = transitions.shares(steps.edges[found]) * viewers, transitions.pull(steps)[found]

    causes: list[Cause | None] = [None] * len(movies)
    for way, wording in WORDINGS.items():
        terms = np.zeros((len(movies), len(history.movies)), np.float32)
        terms[cells] = pulls * (counts[:, way] > SEVERAL)
        for row, films in enumerate(history.strongest(terms)):
            if films and not causes[row]:
                causes[row] = Cause("next", wording, films)
    return causes


def _places(values: Array, among: Array) -> Array:
    order = np.argsort(among)
    return order[among.searchsorted(values, sorter=order)]
