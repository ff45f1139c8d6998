"""Films that are found by title or by likeness to another, and an overview of them all."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from loader.core.packed import Array
from loader.core.schema import ACTOR, COUNTRY, DIRECTOR
from recommender.catalogue import Catalogue, Facts
from recommender.models.registry import MODELS
from recommender.trained import Trained

SHARED = 3  # makers named
BILLED = 6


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
class Details(_Film):
    ratings: int
    directors: tuple[str, ...]
    actors: tuple[str, ...]  # the first billed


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
    countries: tuple[str, ...]
    languages: tuple[str, ...]
    has_runtimes: bool
    has_subjects: bool  # tags or plots, for `about`
    models: tuple[str, ...]  # those that are trained


def found(catalogue: Catalogue, movie: int, matched: str | None = None) -> Found:
    ratings = int(catalogue.index.popularity[movie])
    return Found(*catalogue.film(movie), ratings, matched, facts=catalogue.facts(movie))


def details(catalogue: Catalogue, movie: int) -> Details:
    directors, actors = (tuple(catalogue.graph.names_of(kind, movie)[:BILLED]) for kind in (DIRECTOR, ACTOR))
    ratings = int(catalogue.index.popularity[movie])
    return Details(*catalogue.film(movie), ratings, directors, actors, facts=catalogue.facts(movie))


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


def overview_of(catalogue: Catalogue, trained: Trained | None, people: list[str]) -> Overview:
    graph, years = catalogue.graph, catalogue.index.years[catalogue.index.years > 0]
    first, last = (int(years.min()), int(years.max())) if len(years) else (None, None)
    countries = graph.span(COUNTRY)
    return Overview(
        tuple(name for genre, name in graph.genres.items() if genre not in graph.formats),
        first,
        last,
        graph.has_makers,
        tuple(people),
        tuple(sorted(graph.names[country] for country in range(countries.start, countries.stop))),
        tuple(filter(None, graph.facts.language.main().names)),
        bool(graph.facts.known("runtime").any()),
        graph.has_subjects,
        tuple(name for name in MODELS if trained and trained.saved[name]),
    )
