"""`blend` beside tuned peers on the same splits, and beside itself with each part turned off.

python -m benchmarks.ranking [ml-1m|ml-100k|views|ml-latest-small|hetrec|mended|ablation]...
"""

import sys
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import numpy as np

from benchmarks import rivals
from benchmarks.common import training_on
from recommender.evaluation.options import Experiment
from recommender.evaluation.protocols import PROTOCOLS
from recommender.models.blend.model import Blend, Mix
from recommender.models.numerics.top import NEVER
from recommender.models.popular import Popular
from recommender.models.protocol import Scope
from recommender.models.ratings import viewed


def as_peer(model):
    def scores(histories):
        scored, values = (
            model.score(histories, Scope(histories.n_movies)),
            np.full((len(histories), histories.n_movies), NEVER),
        )
        values[:, scored.movies] = scored.values
        return values

    return SimpleNamespace(scores=scores)


def without(**change):
    return lambda training: as_peer(replace(training.once(Blend.fit), mix=Mix(**change)))


ABLATIONS = {
    "every film a candidate": without(),
    "no walk": without(walk=0),
    "no embedding": without(short=0),
    "no makers": without(makers=0),
    "no genre fit": without(genres=0),
    "no like probability": without(liking=0),
}


def tuned(protocol, data, search):
    """The search's peers, chosen by running the protocol again within its first split's training rows."""

    def once(data, fit, seed=0):
        return PROTOCOLS[protocol](data, Experiment(["popular"], seed, 1, peers={"peer": fit}))[1]

    trainings = []
    once(data, lambda training: trainings.append(training) or as_peer(Popular.fit(training)))
    figure = "hit_rate" if protocol == "holdout" else "ndcg"
    seed = 1 if protocol == "new-movie" else 0  # the same seed would hide the same movies, now unrated
    return search(lambda fit: getattr(once(trainings[0], fit, seed), figure))


def report(protocol, data, peers):
    table = PROTOCOLS[protocol](data, Experiment(["blend", "graph"], peers=peers)).to_frame().round(4)
    table["settings"] = [getattr(peers.get(model), "keywords", "") for model in table["model"]]
    print(f"\n{protocol}\n{table.to_string(index=False)}", flush=True)


def beside_peers(name, *protocols, extras=(), unmended=False, stars=True):
    print("\n#", name, *extras, *["without its stars"] * (not stars))
    for protocol in protocols:
        data = training_on(name, *extras, unmended=unmended)
        data = data if stars else as_views(data)
        data = replace(data, like_from=3) if protocol == "holdout" else data
        peers = tuned(protocol, data, rivals.by_content if protocol == "new-movie" else rivals.collaborative)
        report(protocol, data, peers)
        if protocol == "new-user":
            report("taste", data, peers)


def as_views(data):
    return replace(data, ratings=replace(data.ratings, stars=np.full_like(data.ratings.stars, viewed(1))))


def ablation():
    joined, mended = training_on("ml-1m", "hetrec"), training_on("hetrec", "ml-25m-catalog")
    for protocol, data in {"likes": joined, "new-user": joined, "taste": mended, "new-movie": mended}.items():
        report(protocol, data, ABLATIONS)


def mended():
    beside_peers("hetrec", "new-movie", extras=["ml-25m-catalog"])
    print("\n# ml-1m hetrec")
    report("holdout", training_on("ml-1m", "hetrec"), {})


PARTS = {
    "ml-1m": partial(beside_peers, "ml-1m", "likes", "new-user", "recbole"),
    "ml-100k": partial(beside_peers, "ml-100k", "likes"),
    "views": partial(beside_peers, "ml-100k", "likes", "new-user", stars=False),
    "ml-latest-small": partial(beside_peers, "ml-latest-small", "likes", "new-user"),
    "hetrec": partial(beside_peers, "hetrec", "holdout", "new-movie", unmended=True),
    "mended": mended,
    "ablation": ablation,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
