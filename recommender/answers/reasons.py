"""Why a film is in a list, in words and as a path through the graph. Every reason is a term of its score."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from loader.packed import Array
from recommender.models.blend import Weighing
from recommender.models.graph import ACTOR, GENRE, KINDS
from recommender.models.ratings import Ratings
from recommender.models.traits.model import People
from recommender.trained import Trained

NAMED = 2  # films in one reason
PER_KIND = (2, 2, 1)  # how many directors, actors and genres the rule gives as reasons
LARGE = 0.3  # a term is worth naming from this share of the largest


@dataclass(frozen=True, slots=True)
class Reason:
    """A path from a person, through some of their `films` and maybe an entity, to a film."""

    text: str
    kind: str  # "liked", "watched", "traits", "director", "actor", "genre" or "popular"
    name: str | None = None  # the entity's
    films: tuple[str, ...] = ()  # movie ids,
    titles: tuple[str, ...] = ()  # and their titles
    who: str | None = None  # whose films they are: "you", or a member of a group


Reasons = list[list[Reason]]  # of each of some movies


def listing(names: Sequence[str]) -> str:
    """
    >>> listing(["Alien", "Heat", "Fargo"])
    'Alien, Heat and Fargo'
    """
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]


class Reasoner:
    """Gives reasons from one user's history, calling them `who`."""

    def __init__(self, trained: Trained, histories: Ratings, user: int = 0, who: str = "you") -> None:
        self._trained, self._catalog = trained, trained.catalog
        self._histories, self._user, self._who = histories, user, who
        span = histories.movies.span(user)
        self._movies, self._stars = histories.movies.values[span], histories.stars[span]
        self._through: dict[int, list[int]] = {}

    def blend(self, movies: Array, weighing: Weighing) -> Reasons:
        """Of the large terms, the closest films: a near neighbour persuades, and a blockbuster does not."""
        blend = self._trained.blend
        terms = blend.terms(weighing, self._histories, self._user, movies)
        liked = terms * (self._stars >= self._trained.like_from)
        large = liked > LARGE * liked.max(axis=1, keepdims=True, initial=0)
        persuasion = liked * large * np.maximum(blend.embedding.closeness(movies, self._movies), 0.05) ** 2
        following = blend.makers.followed(weighing.following, self._user)
        reasons = []
        for row, (movie, films) in enumerate(zip(movies.tolist(), self._best(persuasion), strict=True)):
            own = [self._naming("liked", "because {who} liked {films}", films)] if films else []
            own += self._maker(movie, following)
            if not own and (films := self._best(terms[row : row + 1])[0]):
                own.append(self._naming("watched", "because {who} watched {films}", films))
            reasons.append(own or [self._fame(movie)])
        return reasons

    def rule(self, movies: Array) -> Reasons:
        """The entities whose pairs give most of each score, and the liked films that lead to them."""
        rule = self._trained.rule
        affine = rule.likeability(self._histories.take(np.array([self._user])))
        terms = rule.terms(affine.entities.values, affine.likeability)
        reasons = []
        for movie in movies.tolist():
            own = terms.movie == movie
            entities, ends = np.unique(np.concatenate([terms.a[own], terms.b[own]]), return_inverse=True)
            entities = entities[np.argsort(-np.bincount(ends, np.tile(terms.value[own], 2)), kind="stable")]
            kinds = self._catalog.graph.kinds(entities)
            chosen = [
                entity for kind, n in enumerate(PER_KIND) for entity in entities[kinds == kind][:n].tolist()
            ]
            reasons.append([self._entity(entity) for entity in chosen if self.liked_through(entity)])
        return reasons

    def traits(self, movies: Array, people: People) -> Reasons:
        """The liked films whose ratings add most to each affinity, and the movie's bias if that adds too."""
        traits, pulls = self._trained.traits, people.pulls[self._histories.movies.span(self._user)]
        terms = traits.sources(people, self._histories, self._user, movies) * (pulls > 0)
        reasons = []
        for movie, films in zip(
            movies.tolist(), self._best(terms * (self._stars >= traits.like_from)), strict=True
        ):
            own = (
                [self._naming("traits", "shares traits with {films}, which {who} liked", films)]
                if films
                else []
            )
            if traits.biases[movie] > 0:
                own.append(Reason("rated above the average film, whatever people's tastes", "popular"))
            reasons.append(
                own or [Reason("among the likeliest to please of the films that are left", "popular")]
            )
        return reasons

    def popular(self, movies: Array) -> Reasons:
        return [[self._fame(movie)] for movie in movies.tolist()]

    def liked_through(self, entity: int) -> list[int]:
        """The liked films that are linked to an entity: the best rated first, then the best known."""
        if entity not in self._through:
            films = self._catalog.graph.films[entity]
            films = films[self._liked[films] > 0]
            films = films[np.lexsort((-self._catalog.index.popularity[films], -self._liked[films]))]
            once = dict(zip(self._catalog.original[films].tolist(), films.tolist(), strict=True))
            self._through[entity] = list(once.values())
        return self._through[entity]

    @cached_property
    def _liked(self) -> Array:
        stars = np.zeros(len(self._catalog), np.float32)
        stars[self._movies] = self._stars * (self._stars >= self._trained.like_from)
        return stars

    def _best(self, terms: Array) -> list[list[int]]:
        """For each row, the films of the history with the largest terms, if they are large."""
        if not terms.shape[1]:
            return [[] for _ in terms]
        rows, columns = np.arange(len(terms)), []
        remaining = terms * (terms >= LARGE * terms.max(axis=1, keepdims=True))
        for _ in range(NAMED):
            best = remaining.argmax(axis=1)
            columns.append(np.where(remaining[rows, best] > 0, self._movies[best], -1).tolist())
            remaining[rows, best] = 0
        return [[film for film in films if film >= 0] for films in zip(*columns, strict=True)]

    def _maker(self, movie: int, following: dict[int, float]) -> list[Reason]:
        """The person who adds most to the score, if it is the director or an actor in several liked films."""
        for person in self._trained.blend.makers.leading(movie, following):
            if len(self.liked_through(person)) > (person >= self._catalog.graph.bounds[ACTOR]):
                return [self._entity(person)]
        return []

    def _entity(self, entity: int) -> Reason:
        graph, films = self._catalog.graph, self.liked_through(entity)
        kind, name = int(graph.kinds(np.array(entity))), graph.names[entity]
        if kind == GENRE:
            wording = "{name}, like {films}"
        else:
            which = (
                "{films}, which {who} liked"
                if len(films) <= NAMED
                else f"{len(films)} films {{who}} liked, such as {{films}}"
            )
            wording = ("{name} is in " if kind == ACTOR else "{name} directed ") + which
        return self._naming(KINDS[kind], wording, films[:NAMED], name)

    def _naming(self, kind: str, wording: str, movies: list[int], name: str | None = None) -> Reason:
        ids, titles = zip(*dict.fromkeys(self._catalog.film(movie)[:2] for movie in movies), strict=True)
        return Reason(
            wording.format(who=self._who, films=listing(titles), name=name),
            kind,
            name,
            ids,
            titles,
            self._who,
        )

    def _fame(self, movie: int) -> Reason:
        likes = int(self._trained.popular.likes[movie])
        if not likes:
            return Reason(
                "among the best of the films that are left, though nobody has liked it yet", "popular"
            )
        return Reason(f"liked by {likes:,} {'person' if likes == 1 else 'people'}", "popular")
