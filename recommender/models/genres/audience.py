"""A movie's genres as its audience sees them, predicted from who rated it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from loader.core.packed import Array
from recommender.models.extension import Extension
from recommender.models.graph import Graph
from recommender.models.numerics.sparse import sparse
from recommender.models.training import Training

FOLDS = 5


def labels_of(graph: Graph) -> tuple[Array, Array]:
    """The genres that can be predicted, as entities, and movies × those: 1 where a movie lists one."""
    entities = np.array([entity for entity in graph.genres if entity not in graph.formats], int)
    return entities, sparse(graph.links, len(graph))[:, entities].toarray()


@dataclass(frozen=True, eq=False)
class Audience:
    """Both models' probabilities, movies × genres. An unrated movie's are all zero."""

    entities: Array
    ridge: Array
    bernoulli: Array

    @classmethod
    def fit(cls, training: Training) -> Audience:
        """Predict each fold from the others, so that a movie's own label has no part in its prediction."""
        from recommender.models.genres.bernoulli import Bernoulli, combine
        from recommender.models.genres.ridge import Ridge

        rng = np.random.default_rng(training.seed)
        entities, labels = labels_of(training.graph)
        rated = training.totals.counts > 0
        folds = rng.permutation(len(rated)) % FOLDS
        train = (folds != np.arange(FOLDS)[:, None]) & rated & labels.any(axis=1)
        ridge, bernoulli = np.zeros((2, *labels.shape), np.float32)
        if train.any():
            by_ridge, model = (
                Ridge.fit(training).probabilities(labels, train, rng),
                Bernoulli.of(training.blocks),
            )
            for fold in np.flatnonzero(train.any(axis=1)):
                own = np.flatnonzero((folds == fold) & rated)
                ridge[own] = by_ridge[fold, own]
                bernoulli[own] = combine(model.log_joint(labels, train[fold], own))
        return cls(entities, ridge, bernoulli)

    def extended(self, to: Extension) -> Audience:
        kept = to.entities[self.entities] >= 0
        tables = (to.by_movie(table[:, kept]) for table in (self.ridge, self.bernoulli))
        return Audience(to.entities[self.entities[kept]], *tables)


def perceived(probabilities: Array) -> Array:
    """Which genres the audience sees: the likeliest, and any other that is more likely than not."""
    likeliest = probabilities.max(axis=-1, keepdims=True, initial=0)
    seen: Array = (probabilities > 0) & (probabilities >= np.minimum(likeliest, 0.5))
    return seen
