"""Keeps one franchise or director from filling a list."""

from __future__ import annotations

import numpy as np

from loader.packed import Array
from loader.titles import FILLERS, words
from recommender.models.graph import ACTOR
from recommender.trained import Trained

POOL = 6  # candidates for each place in the list


def varied(trained: Trained, candidates: Array, n: int, variety: float) -> Array:
    """Pick `n` of the ranked candidates in turn. Each pick sets back its kin; at 1, behind all the others."""
    graph, titles = trained.catalog.graph, trained.catalog.index.titles
    directors = [
        {person for person in graph.links[movie].tolist() if person < graph.bounds[ACTOR]}
        for movie in candidates
    ]
    stems = np.array([_stem(titles[movie]) for movie in candidates])
    merit, picks = 1 / (np.arange(len(candidates)) + 5), []
    for _ in range(min(n, len(candidates))):
        pick = int(merit.argmax())
        picks.append(pick)
        closeness = trained.blend.embedding.closeness(candidates[pick : pick + 1], candidates)[0].clip(0, 1)
        kin = (stems == stems[pick]) & (closeness > 0.4) | [bool(own & directors[pick]) for own in directors]
        merit *= 1 - 0.99 * variety * np.maximum(kin, 0.5 * closeness**4)
        merit[picks] = -1
    return candidates[picks]


def _stem(title: str) -> str:
    """The word that a franchise's titles open with.

    >>> _stem("The Godfather: Part II"), _stem("Aliens")
    ('godfather', 'alien')
    """
    return next((word.removesuffix("s") for word in words(title) if word not in FILLERS), title)
