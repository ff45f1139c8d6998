"""Why a film is in a list, in words and as a path through the graph. Every reason is a term of its score."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from loader.packed import Array
from recommender.models.graph import GENRE, KINDS
from recommender.models.ratings import SEEN, Ratings
from recommender.trained import Trained

NAMED = 2  # films named in one reason
PER_KIND = (2, 2, 1)  # how many directors, actors and genres get a reason


@dataclass(frozen=True)
class Reason:
    """A path from a person, through `films` that they liked and maybe an entity, to a film."""

    text: str
    kind: str  # "director", "actor", "genre", "traits" or "popular"
    name: str | None = None  # the entity's
    films: tuple[str, ...] = ()  # movie ids


def listing(names: Sequence[str]) -> str:
    """
    >>> listing(["Alien", "Heat", "Fargo"])
    'Alien, Heat and Fargo'
    """
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]


def popular_reasons(trained: Trained, history: Ratings, movies: Array) -> list[list[Reason]]:
    likes = trained.popular.likes[movies].astype(int).tolist()
    return [
        [Reason(f"liked by {count:,} {'person' if count == 1 else 'people'}", "popular")] for count in likes
    ]


def trait_reasons(trained: Trained, history: Ratings, movies: Array) -> list[list[Reason]]:
    """The liked films whose ratings add most to each movie's affinity, and its bias if that adds too."""
    traits, index = trained.traits, trained.catalog.index
    (person,) = traits.people(history)
    liked = history.stars[history.stars > SEEN] >= trained.like_from
    reasons = []
    for movie, terms in zip(
        movies, traits.sources(person, movies) * (liked & (person.pulls > 0)), strict=True
    ):
        own = []
        if films := [person.movies[at] for at in np.argsort(-terms)[:NAMED] if terms[at] > 0]:
            text = f"shares traits with {listing([index.titles[film] for film in films])}, which you liked"
            own.append(Reason(text, "traits", films=tuple(index.ids[film] for film in films)))
        if traits.biases[movie] > 0:
            own.append(Reason("rated above the average film, whatever people's tastes", "popular"))
        reasons.append(
            own or [Reason("among the likeliest to be liked of the films that are left", "popular")]
        )
    return reasons


def rule_reasons(trained: Trained, history: Ratings, movies: Array) -> list[list[Reason]]:
    """The entities whose pairs give most of each movie's score, and the liked films that lead to them."""
    affine = trained.rule.likeability(history)
    terms = trained.rule.terms(affine.entities.values, affine.likeability)
    links = LikedLinks(trained, history)
    reasons = []
    for movie in movies.tolist():
        own = terms.movie == movie
        entities, ends = np.unique(np.concatenate([terms.a[own], terms.b[own]]), return_inverse=True)
        entities = entities[np.argsort(-np.bincount(ends, np.tile(terms.value[own], 2)), kind="stable")]
        kinds = trained.catalog.graph.kinds(entities)
        chosen = [
            entity for kind, n in enumerate(PER_KIND) for entity in entities[kinds == kind][:n].tolist()
        ]
        reasons.append([links.reason(entity) for entity in chosen])
    return reasons


class LikedLinks:
    """Which of one person's liked films lead to an entity."""

    def __init__(self, trained: Trained, history: Ratings) -> None:
        self._catalog = trained.catalog
        liked = history.stars >= trained.like_from
        self._stars = np.zeros(history.n_movies, np.float32)
        self._stars[history.movies.values[liked]] = history.stars[liked]

    def films(self, entity: int) -> Array:
        """Best rated first, then best known."""
        films = self._catalog.graph.films[entity]
        films = films[self._stars[films] > 0]
        films = films[np.lexsort((-self._catalog.index.popularity[films], -self._stars[films]))]
        once: Array = films[np.sort(np.unique(self._catalog.original[films], return_index=True)[1])]
        return once

    def reason(self, entity: int) -> Reason:
        graph, index = self._catalog.graph, self._catalog.index
        kind, name, films = int(graph.kinds(np.array(entity))), graph.names[entity], self.films(entity)
        named = films[:NAMED].tolist()
        titles = listing([index.titles[film] for film in named])
        if kind == GENRE:
            text = f"{name}, like {titles}"
        else:
            lead = f"{name} {('directed', 'is in')[kind]}"
            text = (
                f"{lead} {titles}, which you liked"
                if len(films) <= NAMED
                else f"{lead} {len(films)} films you liked, such as {titles}"
            )
        return Reason(text, KINDS[kind], name, tuple(index.ids[film] for film in named))
