"""EASE (Steck, 2019): each film is a ridge regression on all the others, in closed form."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.linalg.lapack import spotrf, spotri
from scipy.sparse import csr_array, diags_array, vstack

from loader.core.packed import Array
from recommender.models.numerics.products import multiply
from recommender.models.numerics.sparse import Sparse
from recommender.models.popular import Popular
from recommender.models.ratings import Ratings, is_like, is_view
from recommender.models.training import Training
from recommender.models.walk.cooccurrence import Cooccurrence

SIDE = (
    8192  # of the largest matrix that is inverted. With more users and films, the most rated films are used.
)


@dataclass(frozen=True)
class Ease:
    read: Callable[[Ratings], Sparse]
    films: Array
    left: Array  # the weights among those, or their first factor
    right: Array | None

    @classmethod
    def fit(
        cls,
        training: Training,
        penalty: float,
        power: float,
        likes: int,
        given: float = 0,
        listed: float = 0,
        heavy: float = 0,
        dropout: float = 0,
        genres: float = 0,
    ) -> Ease:
        """docs/settings.md has the settings. Those after `likes` are refinements that `blend` has too."""
        ratings, read = training.ratings, partial(inputs, power=power, like_from=training.like_from * likes)
        lengths, counts = np.maximum(ratings.movies.lengths, 1), ratings.counts()
        rows = diags_array((lengths / lengths.mean()) ** -float(heavy)) @ read(ratings)
        rows = vstack(
            [rows[ratings.movies.lengths > 0], csr_array(genres * training.graph.genre_matrix().T)],
            format="csr",
        )
        films = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        films = films[: max(SIDE, 2 * SIDE**2 // rows.shape[0] if rows.shape[0] <= SIDE else 0)]
        scale = np.sqrt(penalty + dropout * rows.power(2).sum(axis=0)[films])
        x = csr_array((rows[:, films] @ diags_array(1 / scale)).T, dtype=np.float32)  # films × users

        # I - (XᵀX + I)⁻¹ as a product, from the smaller of the two Gram matrices.
        if x.shape[1] < len(films):
            left = x.toarray()
            right = _inverse(left.T @ left) @ left.T
            diagonal = np.vecdot(left, right.T)
        else:
            left, right = (
                np.eye(len(films), dtype=np.float32) - _inverse(Cooccurrence.of(x, SIDE).corner),
                None,
            )
            diagonal = left.diagonal().copy()
        fame = training.once(Popular.fit).likes[films] + 5.0
        left *= (fame**-given / scale)[:, None]
        last = left if right is None else right
        last *= fame**-listed * scale / (1 - diagonal)
        return cls(read, films, left, right)

    def scores(self, histories: Ratings) -> Array:
        rows = self.read(histories)[:, self.films]
        sums = multiply(rows.indptr, rows.indices, rows.data, self.left)
        scores = np.zeros((len(histories), histories.n_movies), np.float32)
        scores[:, self.films] = sums if self.right is None else sums @ self.right
        return scores


def inputs(ratings: Ratings, power: float, like_from: float) -> Sparse:
    """Users × movies: (stars ÷ 5) to a power, for the ratings from `like_from` on. A view is a plain 1."""
    ratings = ratings.where(is_like(ratings.stars, like_from))
    return ratings.matrix(
        np.where(is_view(ratings.stars), np.float32(1), ratings.stars / 5) ** np.float32(power)
    )


def _inverse(gram: Array) -> Array:
    """Of the Gram matrix plus the identity."""
    gram.flat[:: len(gram) + 1] += 1
    upper = spotri(spotrf(gram.T, overwrite_a=True)[0], overwrite_c=True)[0]
    inverse: Array = upper + upper.T
    inverse.flat[:: len(gram) + 1] /= 2
    return np.ascontiguousarray(inverse)
