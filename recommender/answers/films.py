"""Films that are found by title, by likeness to another, or for a newcomer to rate."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from loader.core.packed import Array
from recommender.answers.variety import varied
from recommender.catalogue import Catalogue, Facts
from recommender.trained import Trained

SHARED = 3  # makers named
WELL_KNOWN = 200  # films


@dataclass(frozen=True)
class _Film:
    movie_id: str
    title: str
    year: int | None
    genres: tuple[str, ...]
    imdb_id: str | None
    properties: dict[str, Any] = field(default_factory=dict, repr=False, hash=False, kw_only=True)
    facts: Facts = field(default=Facts(), repr=False, kw_only=True)


@dataclass(frozen=True)
class Found(_Film):
    ratings: int  # how many users rated or watched it
    matched: str | None = field(default=None, repr=False)  # the person or tag that a search found it by


@dataclass(frozen=True)
class Similar(_Film):
    score: float
    shared: tuple[str, ...]  # directors and actors of both films


@dataclass(frozen=True)
class Overview:
    genres: tuple[str, ...]
    first_year: int | None
    last_year: int | None
    has_credits: bool
    people: tuple[str, ...]  # who have entered ratings of their own


def found(catalogue: Catalogue, movie: int, matched: str | None = None) -> Found:
    ratings = int(catalogue.index.popularity[movie])
    return Found(*catalogue.film(movie), ratings, matched, facts=catalogue.facts(movie))


def similar_films(trained: Trained, movie: int, n: int, allowed: Array | None) -> list[Similar]:
    catalogue, graph = trained.catalogue, trained.catalogue.graph
    _, others, scores = trained.blend.most_similar(np.array([movie]), n, catalogue.original, allowed)
    own = set(graph.links[movie].tolist())
    rows = []
    for other, score in zip(others.tolist(), scores.tolist(), strict=True):
        shared = [graph.names[e] for e in graph.links[other].tolist() if e in own and graph.is_maker[e]]
        people = tuple(dict.fromkeys(shared))[:SHARED]
        rows.append(Similar(*catalogue.film(other), score, people, facts=catalogue.facts(other)))
    return rows


def divisive_films(trained: Trained, seen: Iterable[int], n: int) -> list[Found]:
    """Well-known films whose ratings would say most about a person, each on another question of taste.

    Each pick is the film whose rating is least predictable, given that the earlier picks were rated.
    """
    catalogue, traits = trained.catalogue, trained.traits
    fame = catalogue.index.popularity.astype(float)
    fame[catalogue.original != np.arange(len(fame))] = fame[catalogue.original[list(seen)]] = 0
    known = np.argsort(-fame, kind="stable")[: min(max(WELL_KNOWN, n), np.count_nonzero(fame))]
    if traits is None:  # without stars, nothing says which films divide people
        return [found(catalogue, movie) for movie in varied(trained, known, n, variety=1).tolist()]
    loadings = traits.factors[known, :-1] * np.sqrt(traits.prior.variances + traits.prior.explained)[:-1]
    loadings -= loadings.mean(axis=0) if len(known) else 0
    covariance, picks = np.eye(loadings.shape[1]), list[int]()
    for _ in range(min(2 * n, len(known))):
        spread = np.vecdot(loadings @ covariance, loadings)
        merit = spread * fame[known] ** 0.5
        merit[picks] = -1
        picks.append(int(merit.argmax()))
        learned = covariance @ loadings[picks[-1]]
        covariance -= np.outer(learned, learned) / (spread[picks[-1]] + traits.noise)
    return [found(catalogue, movie) for movie in varied(trained, known[picks], n, variety=1).tolist()]


def overview_of(catalogue: Catalogue, people: list[str]) -> Overview:
    years = catalogue.index.years[catalogue.index.years > 0]
    first, last = (int(years.min()), int(years.max())) if len(years) else (None, None)
    return Overview(
        tuple(catalogue.graph.genres.values()), first, last, catalogue.graph.has_makers, tuple(people)
    )
