"""Films for a newcomer to rate: those that they are likely to know, and whose rating would say much.

Which films someone knows is a linear regression on genres, decade and audience, from the films that they have
rated and those that they have passed over. Its doubt counts in a film's favour, so a pass leads to another
kind of film, and a rating to more of its kind.
"""

from collections.abc import Mapping

import numpy as np

from loader.core.packed import Array
from loader.core.schema import GENRE
from recommender.answers.variety import varied
from recommender.models.blend.embedding import unit_rows
from recommender.models.ratings import DISLIKE_UP_TO, FEWEST_STARS
from recommender.trained import Trained

WELL_KNOWN = 200  # films
OF_A_GENRE = 40  # more of each, as the canon has few westerns or horror films
NOISE = 0.5  # the variance of one answer, beside a film's own of about 1
# A film's merit is the logarithm of its fame, and these times each of three more terms.
KNOWN, DOUBT, DIVISIVE = 3.0, 6.0, 0.5


def starters(trained: Trained, history: Mapping[int, float], passed: Array, allowed: Array, n: int) -> Array:
    """`history` has stars by movie. `passed` has the movies that were not known, and `allowed` is a mask."""
    catalogue = trained.catalogue
    seen, stars = np.fromiter(history, int), np.fromiter(history.values(), float)
    asked = np.concatenate([seen, passed])
    allowed = allowed & (catalogue.original == np.arange(len(catalogue))) & ~catalogue.marks(asked)
    if not len(pool := _well_known(trained, allowed, n)):
        return pool

    features = _features(trained, np.concatenate([pool, asked]))
    features, evidence = features[: len(pool)], features[len(pool) :]
    disliked = (stars >= FEWEST_STARS) & (stars <= DISLIKE_UP_TO)  # known, but no sign of more like it
    answers = np.concatenate([~disliked, -np.ones(len(passed))])
    knowing = np.linalg.inv(np.eye(features.shape[1]) + evidence.T @ evidence / NOISE)
    merit = np.log(catalogue.index.fame[pool]) + KNOWN * features @ (knowing @ (answers @ evidence)) / NOISE

    loadings, noise = _loadings(trained, pool)
    taste, picks = np.eye(loadings.shape[1]), list[int]()
    for _ in range(min(2 * n, len(pool))):
        doubt, spread = np.vecdot(features @ knowing, features), np.vecdot(loadings @ taste, loadings)
        now = merit + DOUBT * np.sqrt(doubt) + DIVISIVE * np.log(spread + 0.01 * noise)
        now[picks] = -np.inf
        picks.append(pick := int(now.argmax()))
        knowing, taste = _after(knowing, features[pick], NOISE), _after(taste, loadings[pick], noise)
    return varied(trained, pool[picks], n, variety=1)


def _well_known(trained: Trained, allowed: Array, n: int) -> Array:
    fame, graph = trained.catalogue.index.fame, trained.catalogue.graph

    def best(movies: Array, count: int) -> Array:
        movies = movies[allowed[movies] & (fame[movies] > 0)]
        return movies[np.argsort(-fame[movies], kind="stable")[:count]]

    of_genres = (best(graph.films[genre], OF_A_GENRE) for genre in graph.genres if genre not in graph.formats)
    return np.unique(np.concatenate([best(np.flatnonzero(allowed), max(WELL_KNOWN, n)), *of_genres]))


def _features(trained: Trained, movies: Array) -> Array:
    """A row for each movie, of about length 1."""
    catalogue = trained.catalogue
    years = catalogue.index.years[movies, None]
    decades = np.exp(-(((years - np.arange(1930, 2040, 10)) / 10) ** 2))
    audiences = unit_rows(trained.blend.embedding.vectors[movies])
    graph, (links, rows) = catalogue.graph, catalogue.graph.links.spans(movies)
    span, entities = graph.span(GENRE), graph.links.values[links]
    genres, listed = np.zeros((len(movies), span.stop - span.start)), graph.is_of(GENRE, entities)
    genres[rows[listed], entities[listed] - span.start] = 1
    return np.hstack([0.75 * unit_rows(genres), 0.4 * unit_rows(decades), 0.5 * audiences])


def _loadings(trained: Trained, movies: Array) -> tuple[Array, float]:
    """How each movie's rating depends on a person's traits, and the noise beside that."""
    if (traits := trained.traits) is None:  # without stars, nothing says which films divide people
        return np.zeros((len(movies), 1)), 1
    loadings = traits.factors[movies, :-1] * np.sqrt(traits.prior.variances + traits.prior.explained)[:-1]
    return loadings - loadings.mean(axis=0), traits.noise


def _after(covariance: Array, row: Array, noise: float) -> Array:
    """A regression's covariance, once this row's answer is known."""
    learned = covariance @ row
    less: Array = covariance - np.outer(learned, learned) / (row @ learned + noise)
    return less
