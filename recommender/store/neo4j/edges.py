"""The edges that `train` writes. A node's edges of one type change together, so it never has none or both."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import compress, islice

import numpy as np

from loader.core.packed import Array
from loader.core.schema import AFFINE_KINDS, GENRE, MOVIE, USER, Kind
from recommender.models.blend.model import Blend
from recommender.models.genres.audience import Audience, perceived
from recommender.models.numerics.blocks import itself
from recommender.models.numerics.products import single_threaded_blas
from recommender.models.rule import PAIRED, Rule, favourites_in
from recommender.models.training import Training
from recommender.models.walk.model import Walk
from recommender.store.neo4j.job import Ends, Job
from recommender.store.neo4j.schema import OWN, Schema
from recommender.store.neo4j.statements import statement
from recommender.store.protocol import Weights

SIMILAR = 20  # edges from each movie


def write_walk(job: Job, weights: Weights, schema: Schema) -> None:
    """These are all that an attached graph gets."""
    walk, movies = weights.training.once(Walk.fit), partial(Ends, schema.node(MOVIE), list(weights.movie_ids))
    ends = movies(walk.targets.rows), movies(walk.targets.values)
    job.replace_edges(schema.relationship("walk"), *ends, "weight", walk.weights, schema)


def write(job: Job, weights: Weights, people: set[str]) -> None:
    """All but the people's AFFINE edges: people go on rating meanwhile, so theirs are written last."""
    training, ids = weights.training, list(weights.movie_ids)
    with single_threaded_blas(), ThreadPoolExecutor(1) as pool:  # to work while the database does
        every = np.arange(len(ids))
        similar = pool.submit(training.once(Blend.fit).most_similar, every, SIMILAR, training.original)
        _write_rule(job, weights, people)
        _write_films(job, training, ids)
        write_walk(job, weights, OWN)
        films, others, scores = similar.result()
    job.replace_edges("SIMILAR", Ends(MOVIE, ids, films), Ends(MOVIE, ids, others), "weight", scores)


def _write_rule(job: Job, weights: Weights, people: set[str]) -> None:
    training, graph = weights.training, weights.training.graph
    rule = training.once(Rule.fit)
    ids = {kind: graph.ids_of(kind) for kind in AFFINE_KINDS}

    def entities(kind: Kind, positions: Array) -> Ends:
        return Ends(kind, ids[kind], positions - graph.span(kind).start)

    kinds, user_ids = list(filter(ids.get, AFFINE_KINDS)), iter(weights.user_ids)
    for kind in kinds:
        likes = statement("train/likes", label=kind.label, key=kind.key)
        job.write_rows("likes", likes, ids[kind], rule.likeability.reach[graph.span(kind)].tolist())
    for affine in training.once(favourites_in).gather(itself):
        names = list(islice(user_ids, len(affine.entities)))
        is_loaded = np.array([user not in people for user in names], bool)
        users, favourites = affine.entities.rows, affine.entities.values
        for kind in kinds:
            at = is_loaded[users] & graph.is_of(kind, favourites)
            start = Ends(USER, list(compress(names, is_loaded)), (np.cumsum(is_loaded) - 1)[users[at]])
            job.replace_edges(
                "AFFINE", start, entities(kind, favourites[at]), "likeability", affine.likeability[at]
            )

    a, b = rule.pairs.rows, rule.pairs.values
    for first, second in PAIRED:
        at = graph.is_of(first, a) & graph.is_of(second, b)
        job.replace_edges(
            "AFFINITY", entities(first, a[at]), entities(second, b[at]), "weight", rule.affinity[at]
        )


def _write_films(job: Job, training: Training, ids: list[str]) -> None:
    movies, graph, original = partial(Ends, MOVIE, ids), training.graph, training.original

    audience = training.once(Audience.fit)
    films, genres = np.nonzero(perceived(audience.ridge))
    end = Ends(GENRE, [graph.ids[entity] for entity in audience.entities], genres)
    job.replace_edges("PERCEIVED_AS", movies(films), end, "probability", audience.ridge[films, genres])

    twins = np.flatnonzero(np.bincount(original)[original] > 1).tolist()  # the films that have several ids
    job.write_rows(
        "sameAs",
        statement("train/same_as"),
        *([ids[at] for at in each] for each in (twins, original[twins])),
    )
