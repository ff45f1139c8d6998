"""`blend` beside tuned EASE and ALS on the same splits, and beside itself with each part turned off."""

import sys
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from scipy import linalg, sparse
from threadpoolctl import threadpool_limits

from benchmarks.common import training_on
from recommender.evaluation import PROTOCOLS, Options
from recommender.models.blend import Blend, Mix

TUNING_SEED = 99


@dataclass
class Ease:
    """Steck's closed form, on the likes."""

    weights: np.ndarray
    like_from: float

    @classmethod
    def fit(cls, training, penalty):
        likes = training.ratings.likes(training.like_from).matrix()
        gram = (likes.T @ likes).toarray()
        gram[np.diag_indices_from(gram)] += penalty
        inverse = linalg.inv(gram, overwrite_a=True, assume_a="pos")
        return cls(np.eye(len(gram), dtype=np.float32) - inverse / inverse.diagonal(), training.like_from)

    def scores(self, histories):
        return histories.likes(self.like_from).matrix() @ self.weights


@dataclass
class Als:
    model: AlternatingLeastSquares
    like_from: float

    @classmethod
    def fit(cls, training, factors, penalty):
        with threadpool_limits(1, "blas"):
            model = AlternatingLeastSquares(factors, penalty, alpha=2, iterations=12, random_state=0)
            model.fit(sparse.csr_matrix(training.ratings.likes(training.like_from).matrix()), False)
        return cls(model, training.like_from)

    def scores(self, histories):
        likes = sparse.csr_matrix(histories.likes(self.like_from).matrix())
        with threadpool_limits(1, "blas"):
            users = self.model.recalculate_user(np.arange(len(histories)), likes)
        return users @ self.model.item_factors.T


EASE = {
    f"EASE, λ {penalty}": partial(Ease.fit, penalty=penalty) for penalty in (150, 500, 2000, 20_000, 50_000)
}
ALS = {
    f"ALS, {factors} factors, λ {penalty}": partial(Als.fit, factors=factors, penalty=penalty)
    for factors, penalty in ((16, 10), (32, 100), (64, 10), (64, 50), (128, 50))
}


def without(**change):
    return lambda training: replace(training.blend, mix=Mix(**change))


def bounded(training, parts):
    most = training.ratings.n_movies // parts
    return Blend.fit(training.ratings, training.graph, training.traits, training.popular, 0, most)


ABLATIONS = {
    "no neighbors": without(neighbors=0),
    "no embedding": without(short=0),
    "no makers": without(makers=0),
    "no genre fit": without(genres=0),
    "no like probability": without(liking=0),
    "neighbors for half of the movies": partial(bounded, parts=2),
    "neighbors for a tenth of the movies": partial(bounded, parts=10),
}


def tuned(protocol, data, candidates):
    """The setting that does best on a split of its own."""
    rows = PROTOCOLS[protocol](data, Options(["popular"], TUNING_SEED, 1, peers=candidates))
    best = max((row for row in rows if row.model in candidates), key=lambda row: row.ndcg).model
    return {best: candidates[best]}


def report(protocol, sources, peers=None, tune=False, like_from=4):
    data = replace(training_on(*sources), like_from=like_from)
    peers = (peers or {}) | (tuned(protocol, data, EASE) | tuned(protocol, data, ALS) if tune else {})
    print(f"\n{protocol}, {' + '.join(sources)}")
    print(
        PROTOCOLS[protocol](data, Options(peers=peers)).to_frame().round(4).to_string(index=False), flush=True
    )
    return peers


def beside_peers():
    report("likes", ["ml-1m"], tune=True)
    report("taste", ["ml-1m"], report("new-user", ["ml-1m"], tune=True))
    report("recbole", ["ml-1m"], tune=True)
    for name in ("ml-100k", "ml-latest-small"):
        report("likes", [name], tune=True)
    report("taste", ["ml-latest-small"])
    report("holdout", ["hetrec"], like_from=3)
    for sources in (["hetrec"], ["hetrec", "ml-25m-catalog"]):
        report("new-movie", sources)


def ablation():
    for protocol in ("likes", "new-user"):
        report(protocol, ["ml-1m", "hetrec"], ABLATIONS)
    for protocol in ("taste", "new-movie"):
        report(protocol, ["hetrec", "ml-25m-catalog"], ABLATIONS)


if __name__ == "__main__":
    ablation() if "ablation" in sys.argv else beside_peers()
