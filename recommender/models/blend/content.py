"""A user's likes regressed on the films' descriptions. It stands in for the walk where that has no edges."""

from __future__ import annotations

import numpy as np

from loader.core.packed import Array
from recommender.models.blend.embedding import Embedding
from recommender.models.description import Description

RANK = 96
PENALTY = 75.0
HITS = 0.2  # the films that are expected to draw this share of all viewers count as equally famous


def content_vectors(description: Description, embedding: Embedding) -> Array:
    """The weight of movie i for movie j is vectors[i] · vectors[j]: a ridge regression of low rank.

    A film's features are scaled by the root of its expected audience. A famous film is then likelier to be
    watched, and says more of a user who has passed it over.
    """
    from recommender.models.numerics.products import Rows
    from recommender.models.numerics.solvers import leading_components

    rated = np.flatnonzero(embedding.viewers)
    ranked = np.sort(embedding.expected[rated])[::-1]
    fame = np.minimum(embedding.expected, ranked[np.cumsum(ranked).searchsorted(HITS * ranked.sum())])
    features = description.all_features(embedding.horizon)
    features.data *= np.repeat(np.sqrt(fame / fame[rated].mean()), np.diff(features.indptr))
    values, right = leading_components(Rows.of(features[rated]), RANK, np.random.default_rng(0))
    vectors: Array = features @ (right / np.sqrt(values**2 + PENALTY))
    return vectors
