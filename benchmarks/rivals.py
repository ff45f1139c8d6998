"""The models that `blend` is ranked beside, besides the built-in baselines. They are tuned as those are."""

from types import SimpleNamespace

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from scipy import linalg, sparse
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from recommender.evaluation.baselines import BASELINES, PENALTIES, Baseline, RecentlyPopular
from recommender.evaluation.ease import Ease, inputs
from recommender.models.blend.recency import Trends
from recommender.models.description import Description

INPUT, INPUTS = {"power": 1, "likes": 0}, {"power": (0, 1, 2), "likes": (0, 1)}


def reader(training, power, likes):
    """From ratings to the users × movies matrix that a peer sees."""
    return lambda ratings: sparse.csr_matrix(inputs(ratings, power, training.like_from * likes))


def als(training, power, likes, factors, penalty, alpha):
    """implicit's, with alpha × the input as its confidence."""
    read = reader(training, power, likes)
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(factors, penalty, alpha, random_state=0)
        model.fit(read(training.ratings), show_progress=False)

    def scores(histories):
        with threadpool_limits(1, "blas"):
            return model.recalculate_user(np.arange(len(histories)), read(histories)) @ model.item_factors.T

    return SimpleNamespace(scores=scores, model=model)


def trending_ease(training, rise, vogue, **settings):
    """EASE, times the very trend that `blend` has."""
    ease, trends = Ease.fit(training, **settings), training.once(Trends.fit)
    factors = np.exp(rise * trends.rise + vogue * trends.vogue)
    return SimpleNamespace(scores=lambda histories: ease.scores(histories) * factors)


def content_ridge(training, power, likes, penalty, people, text, votes):
    """Kernel ridge from the movies' descriptions to each user's ratings. It scores only unrated movies.

    A Gaussian kernel on the outside votes and their average, `votes` wide, is multiplied into the others.
    """
    read, graph, rated = reader(training, power, likes), training.graph, training.ratings.counts() > 0
    known = training.once(Description.of)
    linked = sparse.hstack([people * known.links, text * known.themes], "csr")
    kinds = normalize(np.hstack([graph.genre_matrix(), known.eras()]))
    kernel = (linked[rated] @ linked.T).toarray() + kinds[rated] @ kinds.T + 0.25
    if (voted := graph.facts.votes > 0).any():
        average = (graph.facts.average - graph.facts.average[voted].mean()) / graph.facts.average[voted].std()
        places = np.column_stack([np.where(voted, known.fame, -2), 0.5 * average * voted]).astype(np.float32)
        kernel *= rbf_kernel(places[rated], places, gamma=votes**-2)
    gram = kernel[:, rated] + penalty * np.eye(rated.sum(), dtype=np.float32)
    weights = np.zeros((len(rated), len(rated)), np.float32)
    weights[np.ix_(rated, ~rated)] = linalg.cho_solve(linalg.cho_factor(gram), kernel[:, ~rated])
    return SimpleNamespace(scores=lambda histories: read(histories) @ weights)


COLLABORATIVE = {
    "ease-from-likes": Baseline(Ease.fit, {"penalty": 400, "power": 0, "likes": 1}, {"penalty": PENALTIES}),
    "als": Baseline(
        als,
        INPUT | {"factors": 64, "penalty": 30, "alpha": 2},
        {
            "penalty": [1, 3, 10, 20, 30, 45, 70, 100, 150, 250, 400],
            "alpha": [0.5, 1, 1.5, 2, 3, 5, 10, 20],
            **INPUTS,
            "factors": [16, 32, 64, 128, 256],
        },
    ),
}
BY_CONTENT = {
    "ridge": Baseline(
        content_ridge,
        INPUT | {"penalty": 10, "people": 1, "text": 1, "votes": 1},
        {
            "penalty": [1, 3, 10, 30, 100, 300],
            "people": [0.25, 0.5, 1, 2, 4],
            "text": [0.5, 1, 2],
            "votes": [0.5, 1, 2],
            **INPUTS,
        },
    )
}
TIMED = {
    "als": COLLABORATIVE["als"],
    "ease-with-our-trend": Baseline(
        trending_ease,
        BASELINES["ease"].start | {"rise": 1, "vogue": 0},
        BASELINES["ease"].steps | {"rise": (0, 0.5, 1, 1.5), "vogue": (0, 0.15, 0.3, 0.6)},
    ),
    # Untuned, so that the best of them on the test rows can be read off.
    **{
        f"recent-{memory}": Baseline(RecentlyPopular.fit, {"memory": memory, "likes": 1, "heavy": 0})
        for memory in (0.02, 0.05, 0.1)
    },
}
