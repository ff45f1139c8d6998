"""The models that `blend` is ranked beside, and the search that tunes them."""

from functools import cache, partial
from types import SimpleNamespace

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from scipy import linalg, sparse
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from recommender.models.popular import Popular
from recommender.models.ratings import is_view

INPUTS = {
    "likes": lambda stars, like_from: stars >= like_from,
    "(stars ÷ 5)²": lambda stars, _: (stars / 5) ** 2,
    "stars ÷ 5": lambda stars, _: stars / 5,
    "all": lambda stars, _: stars > 0,
}


def reader(training, inputs):
    """From ratings to the users × movies matrix that a peer sees."""

    def read(ratings):
        stars = np.where(is_view(ratings.stars), 5, ratings.stars)  # so a view is a plain 1
        matrix = sparse.csr_matrix(ratings.matrix(np.float32(INPUTS[inputs](stars, training.like_from))))
        matrix.eliminate_zeros()
        return matrix

    return read


def ease(training, inputs, penalty, heavy=0, dropout=0, genres=0, fame=(0, 0)):
    """Steck's closed form. The settings after `penalty` are the refinements that `blend` has too."""
    read, lengths = reader(training, inputs), np.maximum(training.ratings.movies.lengths, 1)
    x = read(training.ratings).toarray() * np.float32((lengths / lengths.mean()) ** -heavy)[:, None]
    x = np.vstack([x, genres * training.graph.genre_matrix().T])
    scale = np.sqrt(penalty + dropout * (x**2).sum(axis=0))
    x /= scale

    # I - (XᵀX + I)⁻¹ as a product, from the smaller of the two Gram matrices.
    unit = np.eye(min(x.shape), dtype=np.float32)
    if len(x) < x.shape[1]:
        left, right = np.ascontiguousarray(x.T), linalg.inv(x @ x.T + unit, assume_a="pos") @ x
        diagonal = (x * right).sum(axis=0)
    else:
        left, right = unit - linalg.inv(x.T @ x + unit, assume_a="pos"), None
        diagonal = left.diagonal()
    given, listed = ((training.once(Popular.fit).likes + 5) ** -exponent for exponent in fame)

    def scores(histories):
        sums = read(histories) @ sparse.diags(given / scale) @ left
        return (sums if right is None else sums @ right) * (listed * scale / (1 - diagonal))

    return SimpleNamespace(scores=scores)


def als(training, inputs, factors, penalty, alpha):
    """implicit's, with alpha × the input as its confidence."""
    read = reader(training, inputs)
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(factors, penalty, alpha, random_state=0)
        model.fit(read(training.ratings), show_progress=False)

    def scores(histories):
        with threadpool_limits(1, "blas"):
            return model.recalculate_user(np.arange(len(histories)), read(histories)) @ model.item_factors.T

    return SimpleNamespace(scores=scores, model=model)


def content_ridge(training, inputs, penalty, people):
    """Each user's ratings regressed on the movies' people, genres and year. It scores only unrated movies."""
    read, graph, rated = reader(training, inputs), training.graph, training.ratings.counts() > 0
    credits, kinds = people * graph.maker_matrix(), normalize(graph.genres_and_eras())
    kernel = (credits[rated] @ credits.T).toarray() + kinds[rated] @ kinds.T
    gram = kernel[:, rated] + penalty * np.eye(rated.sum(), dtype=np.float32)
    weights = np.zeros((len(rated), len(rated)), np.float32)
    weights[np.ix_(rated, ~rated)] = linalg.cho_solve(linalg.cho_factor(gram), kernel[:, ~rated])
    return SimpleNamespace(scores=lambda histories: read(histories) @ weights)


def climb(fit, score, start, **steps):
    """Move one setting at a time to its next value, for as long as any such move scores better."""
    best, before, scored = start, None, cache(lambda **settings: score(partial(fit, **settings)))
    while best != before:
        before = best
        for name, values in steps.items():
            at = values.index(best[name])
            for onward in (values[at + 1 :], values[:at][::-1]):
                for value in onward:
                    if scored(**best | {name: value}) <= scored(**best):
                        break
                    best = best | {name: value}
    return partial(fit, **best)


def collaborative(score):
    """Three kinds of EASE, and ALS, each at the settings that `score` leads to."""
    steps = {"inputs": list(INPUTS), "penalty": [25 * 2**power for power in range(14)]}
    plain = climb(ease, score, {"inputs": "stars ÷ 5", "penalty": 400}, **steps)
    weights = {
        "fame": [(0, 0), (0.25, 0.1), (0.5, 0.15), (0.5, 0.25), (0.5, 0.35)],
        "heavy": [0, 0.25, 0.5],
        "dropout": [0, 0.3, 0.6, 1.2],
        "genres": [0, 3, 10, 30],
    }
    off = {name: values[0] for name, values in weights.items()}
    return {
        "EASE": plain,
        "EASE from likes": climb(ease, score, plain.keywords | {"inputs": "likes"}, penalty=steps["penalty"]),
        "weighted EASE": climb(ease, score, plain.keywords | off, **weights, **steps),
        "ALS": climb(
            als,
            score,
            {"inputs": "stars ÷ 5", "factors": 64, "penalty": 30, "alpha": 2},
            penalty=[1, 3, 10, 20, 30, 45, 70, 100, 150, 250, 400],
            alpha=[0.5, 1, 1.5, 2, 3, 5, 10, 20],
            inputs=list(INPUTS),
            factors=[16, 32, 64, 128, 256],
        ),
    }


def by_content(score):
    start = {"inputs": "stars ÷ 5", "penalty": 30, "people": 1}
    steps = {"penalty": [1, 3, 10, 30, 100, 300], "people": [0.5, 1, 2, 4], "inputs": list(INPUTS)}
    return {"ridge": climb(content_ridge, score, start, **steps)}
