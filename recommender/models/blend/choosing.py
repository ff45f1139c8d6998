"""Which terms of a `blend` score are worth telling. Each reason is true; not every true one persuades."""

from dataclasses import dataclass

import numpy as np
from numpy import float32

from loader.core.packed import Array
from recommender.models.blend.formula import Formula
from recommender.models.blend.makers import Following, devotion
from recommender.models.explaining import Pair, best_liked, liked_stars, strongest
from recommender.models.numerics.jit import compilable, jitted
from recommender.models.numerics.vectors import binned, cosines, dots, marked, pick, row, spans
from recommender.models.ratings import Ratings, is_like

KIN = 0.4  # from this kinship on, a film lover sees what two films have to do with each other
CLOSE = 0.55  # and from this, the embedding's term is worth naming where there is no edge
SAME_GENRES = 0.5  # if the cosine of their genres is at least this
THIN = 0.4  # from this doubt on, a film is placed more by what it is than by who watched it
DESCRIBED = 0.5  # the least likeness of two descriptions that is worth naming

# How some films of a history lead to a movie, the most telling first: by edges from liked and kindred films,
# by an edge from a liked one, by the embedding, or by edges from any.
KINDRED, AUDIENCE, ALIKE, WATCHED = range(4)

# That link and its films; a maker, the number of their liked films, and the best two; a film that is
# described alike; a category and its liked films. Whatever is missing is -1.
Choice = tuple[int, Pair, int, int, Pair, int, int, Pair]


@dataclass(frozen=True, eq=False)
class Choosing:
    formula: Formula
    tastes: Array  # each movie's factors, or without ratings its place in the embedding
    width: int  # of those, without the bias

    @jitted
    def choices(
        self,
        histories: Ratings,
        emphasis: Array,
        user: int,
        movies: Array,
        popularity: Array,
        original: Array,
    ) -> list[Choice]:
        walk, profile = self.formula.walk, self.formula.profile(histories, emphasis, user)
        seen, is_liked = profile.movies, is_like(profile.stars, walk.like_from)
        liked, stars = (
            pick(seen, marked(is_liked)),
            liked_stars(seen, profile.stars, walk.like_from, len(original)),
        )
        edges, shares, choices = walk.edges(seen, movies), walk.shares(profile.stars).astype(float32), []
        for at, movie in enumerate(movies):
            link, films = self._link(movie, edges[at] * shares, seen, is_liked, liked)
            maker, through = self._maker(movie, profile.following, stars, popularity, original)
            described, category, inside = -1, -1, (-1, -1)
            if link != KINDRED:
                described = self._described(movie, liked)
                category = self.formula.focus.strongest(profile.interests, movie)
                inside = self._inside(category, movie, liked) if category >= 0 else inside
            best = int(through[0]) if len(through) else -1, int(through[1]) if len(through) > 1 else -1
            choices.append((link, films, maker, len(through), best, described, category, inside))
        return choices

    @compilable
    def _link(self, movie: int, terms: Array, seen: Array, is_liked: Array, liked: Array) -> tuple[int, Pair]:
        linked = marked((terms > 0) & is_liked)
        sources, own = pick(seen, linked), pick(terms, linked)
        kinship = self._kinship(movie, sources)
        films = strongest(own * kinship * kinship * (kinship >= KIN), sources)
        if films[0] >= 0:
            return KINDRED, films
        if len(linked):
            return AUDIENCE, (strongest(own * np.maximum(kinship, float32(0.05)), sources)[0], -1)
        kinship, genres = self._kinship(movie, liked), self.formula.likeness.genres
        close = (kinship >= CLOSE) & (dots(genres, liked, genres[movie]) >= SAME_GENRES)
        closeness = self.formula.embedding.closeness(movie, liked)
        alike = strongest(closeness * kinship * kinship * close, liked)[0]
        return (ALIKE, (alike, -1)) if alike >= 0 else (WATCHED, strongest(terms, seen))

    @compilable
    def _kinship(self, movie: int, others: Array) -> Array:
        """Up to 1: mostly whether the same people like both films, and partly their genres."""
        genres = self.formula.likeness.genres
        by_taste = cosines(self.tastes, others, self.tastes[movie][: self.width])
        kinship: Array = float32(0.7) * by_taste + float32(0.3) * dots(genres, others, genres[movie])
        return kinship

    @compilable
    def _described(self, movie: int, liked: Array) -> int:
        """The liked film that is described most like it, where ratings say little of one of the two."""
        likeness, vectors = self.formula.likeness, self.formula.content
        films = pick(liked, marked((pick(likeness.doubt, liked) >= THIN) | (likeness.doubt[movie] >= THIN)))
        content = cosines(vectors, films, vectors[movie])
        genres = dots(likeness.genres, films, likeness.genres[movie])
        topics = dots(likeness.topics, films, likeness.topics[movie])
        alike = float32(0.3) * content + float32(0.5) * genres + float32(0.7) * topics
        return strongest(alike * ((content > 0) & (alike >= DESCRIBED)), films)[0]

    @compilable
    def _inside(self, category: int, movie: int, liked: Array) -> Pair:
        """The closest liked films of a category."""
        of_movie = self.formula.focus.of_movie
        at, owners = spans(of_movie, liked)
        films = pick(liked, marked(binned(owners, pick(of_movie.values, at) == category, len(liked)) > 0))
        return strongest(self.formula.embedding.closeness(movie, films) + float32(2), films)

    @compilable
    def _maker(
        self, movie: int, following: Following, stars: Array, popularity: Array, original: Array
    ) -> tuple[int, Array]:
        """The one who adds most, of those who directed a liked film or had a lead in two; and those films."""
        makers, found, most, through = self.formula.makers, -1, 0.0, np.zeros(0, np.int32)
        for at in range(makers.of_movie.starts[movie], makers.of_movie.starts[movie + 1]):
            maker, credit = int(makers.of_movie.values[at]), makers.credits[at]
            gain = devotion(following, maker) * credit if makers.leads[at] else 0.0
            if gain > most or (gain == most and maker < found):
                films = best_liked(row(makers.films, maker), stars, popularity, original)
                is_lead = np.ones(len(films), np.bool_)
                for place in range(len(films) if credit < 1 else 0):
                    is_lead[place] = makers.is_lead(maker, films[place])
                films = pick(films, marked(is_lead))
                if len(films) >= (2 if credit < 1 else 1):
                    found, most, through = maker, gain, films
        return found, through
