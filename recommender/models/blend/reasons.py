"""Which terms of a `blend` score are worth telling. Each reason is true; not every true one persuades."""

from dataclasses import dataclass

import numpy as np

from loader.core.packed import Array
from loader.core.schema import ACTOR
from recommender.models.blend.embedding import Embedding, unit_rows
from recommender.models.blend.makers import Following, Makers
from recommender.models.explaining import Cause, UserHistory
from recommender.models.popular import Popular
from recommender.models.walk.model import Walk, because

KIN = 0.4  # from this kinship on, a film lover sees what two films have to do with each other
CLOSE = 0.55  # and from this, the embedding's term is worth naming where there is no edge
SAME_GENRES = 0.5  # if the cosine of their genres is at least this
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

    def causes(self, following: Following | None, history: UserHistory, movies: Array) -> list[list[Cause]]:
        """The strongest edges from kindred films, and the leading maker; or else the best that is left."""
        edges, kinship = self.walk.terms_of(history, movies), self._kinship(movies, history.movies)
        kindred = (kinship >= KIN) * history.liked * kinship**2
        followed = self.makers.followed(following, history.user)
        causes = []
        for movie, films in zip(movies.tolist(), history.strongest(edges * kindred), strict=True):
            own = [because("liked", films)] if films else []
            causes.append(own + self._through_maker(movie, followed, history))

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

    def _through_maker(self, movie: int, followed: dict[int, float], history: UserHistory) -> list[Cause]:
        """The one who adds most, of those who directed a liked film or had a lead in two."""
        for maker in self.makers.leading(movie, followed):
            films = history.liked_through(maker)
            if is_actor := history.graph.kind_of(maker) is ACTOR:
                films = [film for film in films if self.makers.is_lead(maker, film)]
            if len(films) >= (2 if is_actor else 1):
                return [history.cause_through(maker, films)]
        return []
