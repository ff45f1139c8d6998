"""Which terms of a `blend` score are worth telling. Each reason is true; not every true one persuades."""

from dataclasses import dataclass

import numpy as np

from loader.core.packed import Array
from loader.core.schema import ACTOR, TAG
from recommender.models.blend.embedding import Embedding, unit_rows
from recommender.models.blend.focus import DECADE, KINDS, Focus, Interests
from recommender.models.blend.makers import Makers
from recommender.models.blend.parts import Parts
from recommender.models.description import FEWEST_FILMS
from recommender.models.explaining import Cause, UserHistory
from recommender.models.graph import Graph
from recommender.models.popular import Popular
from recommender.models.walk.model import Walk, because

KIN = 0.4  # from this kinship on, a film lover sees what two films have to do with each other
CLOSE = 0.55  # and from this, the embedding's term is worth naming where there is no edge
SAME_GENRES = 0.5  # if the cosine of their genres is at least this
THIN = 0.4  # from this doubt on, a film is placed more by what it is than by who watched it
DESCRIBED = 0.5  # the least likeness of two descriptions that is worth naming
TELLING = 0.15  # the most that what two films share may have of all viewers
SAME_AUDIENCE = "{who} liked {films}, whose viewers also watch this"
ALIKE = "close to {films}, which {who} liked"


@dataclass(frozen=True)
class Reasons:
    walk: Walk
    embedding: Embedding
    makers: Makers
    popular: Popular
    tastes: Array  # each movie's traits, or without ratings its place in the embedding
    genres: Array
    topics: Array
    content: Array
    focus: Focus

    def causes(self, parts: Parts, history: UserHistory, movies: Array) -> list[list[Cause]]:
        """The strongest edges from kindred films, and the leading maker. Without such edges, a like
        description or a clear taste. Failing all those, the best that is left.
        """
        edges, kinship = self.walk.terms_of(history, movies), self._kinship(movies, history.movies)
        kindred = (kinship >= KIN) * history.liked * kinship**2
        followed = self.makers.followed(parts.following, history.user)
        causes = []
        for movie, films in zip(movies.tolist(), history.strongest(edges * kindred), strict=True):
            maker = self._through_maker(movie, followed, history)
            if films:
                causes.append([because("liked", films), *maker])
            else:
                described = self._described(movie, history) or self._in_focus(movie, parts.interests, history)
                causes.append(maker + described)

        if not (rest := [row for row, own in enumerate(causes) if not own]):
            return causes
        edges, kinship = edges[rest], kinship[rest]
        close = (kinship >= CLOSE) & (
            self.genres[movies[rest]] @ self.genres[history.movies].T >= SAME_GENRES
        )
        choices = zip(
            history.strongest(edges * history.liked * np.maximum(kinship, 0.05)),
            history.strongest(self.embedding.closeness(movies[rest], history.movies) * kindred[rest] * close),
            history.strongest(edges),
            strict=True,
        )
        for row, (liked, alike, watched) in zip(rest, choices, strict=True):
            found = (
                Cause("liked", SAME_AUDIENCE, liked[:1]),
                Cause("liked", ALIKE, alike[:1]),
                because("watched", watched),
            )
            causes[row] = [
                next((cause for cause in found if cause.films), self.popular.cause(int(movies[row])))
            ]
        return causes

    def _kinship(self, movies: Array, others: Array) -> Array:
        """`movies` × `others`, up to 1: mostly whether the same people like both, and partly their genres."""
        ours, theirs = (unit_rows(self.tastes[each]) for each in (movies, others))
        kinship: Array = (
            0.7 * ours @ theirs.T + 0.3 * self.genres[movies] @ self.genres.take(others, axis=0).T
        )
        return kinship

    def _described(self, movie: int, history: UserHistory) -> list[Cause]:
        """The liked film that is described most like it, where ratings say little of one of the two."""
        doubt, graph, films = self.embedding.doubt, history.graph, history.movies[history.liked]
        if not len(films := films if doubt[movie] >= THIN else films[doubt[films] >= THIN]):
            return []
        content = unit_rows(self.content[films]) @ unit_rows(self.content[[movie]])[0]
        likeness = 0.3 * content + 0.5 * self.genres[films] @ self.genres[movie]
        likeness += 0.7 * self.topics[films] @ self.topics[movie]
        if likeness[best := (likeness * (content > 0)).argmax()] < DESCRIBED or content[best] <= 0:
            return []
        if not (shared := self._shared(graph, movie, int(films[best]))):
            return []
        return [
            Cause("described", "like {films}, which {who} liked: {name}", [int(films[best])], name=shared)
        ]

    def _shared(self, graph: Graph, movie: int, other: int) -> str:
        """The rarest tags and categories that both films have. One usual genre alone would say nothing."""
        entities, focus = np.intersect1d(graph.links[movie], graph.links[other]), self.focus
        tags = entities[graph.is_of(TAG, entities)]
        sizes = graph.films.starts[tags + 1] - graph.films.starts[tags]
        tags = tags[np.argsort(sizes, kind="stable")][np.sort(sizes) >= FEWEST_FILMS][:2]
        both = np.intersect1d(focus.of_movie[movie], focus.of_movie[other])
        both = both[(focus.usual[both] < 0.5) & (focus.kinds[both] != DECADE)]
        if not len(tags) and focus.usual[both].prod() > TELLING:
            return ""
        names = [
            *map(graph.names.__getitem__, tags),
            *map(focus.wording, both[np.argsort(focus.usual[both])][:3]),
        ]
        return ", ".join({name.lower(): name for name in names}.values())

    def _in_focus(self, movie: int, interests: Interests, history: UserHistory) -> list[Cause]:
        if (category := self.focus.strongest(interests, history.user, movie)) is None:
            return []
        at, owners = self.focus.of_movie.spans(history.movies)
        inside = np.bincount(owners, self.focus.of_movie.values[at] == category, len(history.movies))
        closeness = self.embedding.closeness(np.array([movie]), history.movies)
        if not (films := history.strongest((closeness + 2) * inside * history.liked)[0]):
            return []
        kind = KINDS[self.focus.kinds[category]]
        return [
            Cause(
                kind.name,
                kind.wording.format("{name}") + ", like {films}",
                films,
                name=self.focus.names[category],
            )
        ]

    def _through_maker(self, movie: int, followed: dict[int, float], history: UserHistory) -> list[Cause]:
        """The one who adds most, of those who directed a liked film or had a lead in two."""
        for maker in self.makers.leading(movie, followed):
            films = history.liked_through(maker)
            if is_actor := history.graph.kind_of(maker) is ACTOR:
                films = [film for film in films if self.makers.is_lead(maker, film)]
            if len(films) >= (2 if is_actor else 1):
                return [history.cause_through(maker, films)]
        return []
