"""`blend` beside tuned peers on the same splits, and beside itself with each part turned off.

python -m benchmarks.ranking [PART]...    # see PARTS
"""

import sys
from dataclasses import replace
from functools import partial
from itertools import combinations
from types import SimpleNamespace

import numpy as np

from benchmarks import rivals
from benchmarks.common import seconds, training_on
from recommender.evaluation.options import Experiment
from recommender.evaluation.protocols import PROTOCOLS
from recommender.models.blend.model import Blend
from recommender.models.next.model import Next
from recommender.models.numerics.top import NEVER, top
from recommender.models.protocol import Scope
from recommender.models.ratings import Ratings, viewed
from recommender.models.walk.model import Walk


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
    def fit(training):
        blend = training.once(Blend.fit)
        return as_peer(replace(blend, mix=replace(blend.mix, **change)))

    return fit


ABLATIONS = {
    "every film a candidate": without(),
    "no walk": without(walk=0),
    "no embedding": without(short=0),
    "no makers": without(makers=0),
    "no content": without(content=0),
    "no focus": without(focus=0),
    "no likeness in genres": without(genres=0),
    "no likeness in themes": without(themes=0),
    "no like probability": without(liking=0),
}


OF_TIME = {
    "no breadth": without(breadth=0),
    "no rise": without(rise=0),
    "no vogue": without(vogue=0),
    "no time at all": without(breadth=0, rise=0, vogue=0),
    "a diary's recent films count 3 times": without(diary=2),
}
TIMED = ("ml-1m-timed", "ml-100k", "ml-latest-small")


def report(protocol, data, peers, models=("blend", "graph"), **changed):
    rows = PROTOCOLS[protocol](
        replace(data, changed=changed), Experiment(models, peers=peers, changed=changed)
    )
    print(
        f"\n{protocol}\n{rows.to_frame().round(4).to_string(index=False)}", *rows.notes, sep="\n", flush=True
    )


def beside_peers(name, *protocols, extras=(), unmended=False, stars=True):
    print("\n#", name, *extras, *["without its stars"] * (not stars))
    for protocol in protocols:
        data = training_on(name, *extras, unmended=unmended)
        data = data if stars else as_views(data)
        data = replace(data, like_from=3) if protocol == "holdout" else data
        if protocol == "new-movie":
            report(protocol, data, rivals.BY_CONTENT, ["blend", "shared-links"])
        else:
            models = ["blend", "rule" if protocol == "holdout" else "graph", "weighted-ease"]
            report(protocol, data, rivals.COLLABORATIVE, models)


def future():
    for name in TIMED:
        print("\n#", name)
        data = training_on(name)
        report("future", data, rivals.TIMED | OF_TIME, ["blend", "graph", "weighted-ease"])
        as_served = {f"blend.{name}": data.setting(f"blend.{name}") for name in ("breadth", "rise", "vogue")}
        report("likes", data, {"no time at all": OF_TIME["no time at all"]}, ["blend"], **as_served)


def next_film():
    for name in TIMED:
        print("\n#", name)
        data = training_on(name)
        report("next", data, {}, ["next", "blend"])
        if name == "ml-1m-timed":
            report("next", as_views(data), {}, ["next"])
            data.once(Walk.fit)
            print(f"Fitting next took {seconds(partial(Next.fit, data)):.1f} s.")


def as_views(data):
    return replace(data, ratings=replace(data.ratings, stars=np.full_like(data.ratings.stars, viewed(1))))


def ablation():
    joined, mended = training_on("ml-1m", "hetrec"), training_on("hetrec", "ml-25m-catalog")
    for protocol, data in {"likes": joined, "new-user": joined, "taste": mended, "new-movie": mended}.items():
        report(protocol, data, ABLATIONS, ["blend"])


def mended():
    beside_peers("hetrec", "new-movie", extras=["ml-25m-catalog"])
    print("\n# ml-1m hetrec")
    report("holdout", training_on("ml-1m", "hetrec"), {}, ["blend", "rule"])


def unrated():
    beside_peers("ml-latest-small", "new-movie", extras=["imdb-layout", "film-facts.csv"])
    report("new-user", training_on("ml-latest-small", "imdb-layout", "film-facts.csv"), {}, ["blend"])
    data = training_on("ml-latest-small")
    print("\nOf ten, in the genre of three of its ten most rated films")
    for genre, name in data.graph.genres.items():
        films = data.graph.films[genre]
        ten = films[np.argsort(-data.ratings.counts()[films], kind="stable")[:10]]
        triples = Ratings.of(
            [dict.fromkeys(three, 5.0) for three in combinations(ten, 3)], len(data.original)
        )
        scores = data.once(Blend.fit).score(triples, Scope())
        print(f"{name} {10 * np.isin(scores.movies[top(scores.values, 10).values], films).mean():.1f}")


PARTS = {
    "future": future,
    "next": next_film,
    "ml-1m": partial(beside_peers, "ml-1m", "likes", "new-user", "taste", "recbole"),
    "ml-100k": partial(beside_peers, "ml-100k", "likes"),
    "views": partial(beside_peers, "ml-100k", "likes", "new-user", stars=False),
    "ml-latest-small": partial(beside_peers, "ml-latest-small", "likes", "new-user", "taste"),
    "hetrec": partial(beside_peers, "hetrec", "holdout", "new-movie", unmended=True),
    "mended": mended,
    "unrated": unrated,
    "ablation": ablation,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
