"""Runs the walk and the rule in Neo4j. While a training rewrites the edges, their array forms stand in."""

from collections.abc import Callable
from functools import partial

import numpy as np

from loader.core.packed import Array
from recommender.answers.ranker import Scorer
from recommender.answers.taste import favourites_of
from recommender.models.numerics.top import NEVER
from recommender.models.ratings import Ratings
from recommender.store.protocol import State, Store
from recommender.trained import Trained


def scorer_in_store(store: Store, state: State, trained: Trained, model: str) -> Scorer | None:
    """The model as a traversal, if it has one. An attached graph has only the walk, among its own films."""
    if (traversal := store.traversal) is None or (state.attached and (model == "rule" or state.revision)):
        return None

    def walk(history: Ratings) -> dict[str, float]:
        ids = [trained.catalogue.index.ids[movie] for movie in history.movies.values.tolist()]
        return traversal.walk(dict(zip(ids, trained.walk.shares(history.stars).tolist(), strict=True)))

    def rule(history: Ratings) -> dict[str, float]:
        return traversal.suggest(favourites_of(trained, history))

    def traverse(ask: Callable[[Ratings], dict[str, float]], histories: Ratings) -> Array | None:
        scores = np.full((len(histories), histories.n_movies), NEVER)
        for user, history in histories.batches(1):
            scored = trained.catalogue.locate(ask(history))
            scores[user, list(scored)] = list(scored.values())
        # Asked afterwards, so that a training which began meanwhile is seen too.
        return scores if store.state().holds_edges_of(trained.train_id) else None

    return {
        "graph": partial(trained.walk.score, traverse=partial(traverse, walk)),
        "rule": partial(trained.rule.score, traverse=partial(traverse, rule)),
    }.get(model)
