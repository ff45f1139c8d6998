"""Films by the directors and leads of the films in a history. This is what ratings alone cannot know."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from loader.core.packed import Array, Ragged
from recommender.models.graph import Graph
from recommender.models.numerics.jit import compilable
from recommender.models.numerics.vectors import binned, marked, pick, scatter, spans, sparse_sum

CREDITED = 0.3  # the least credit weight that counts, which is about the first nine of a cast
LEAD = 0.49  # and the least that is given as a reason, which is the first three
DEVOTION = 4.0  # the weight of the squared share: three films of three by one director say far more than one


class Following(NamedTuple):
    """How strongly a user follows some makers."""

    makers: Array
    strengths: Array
    places: Array  # of each entity in `makers`. Where it is not among them, this holds any number.


@compilable
def devotion(following: Following, maker: int) -> float:
    place = following.places[maker]
    is_followed = 0 <= place < len(following.makers) and following.makers[place] == maker
    return float(following.strengths[place]) if is_followed else 0.0


@dataclass(frozen=True, eq=False)
class Makers:
    of_movie: Ragged  # each movie's makers
    credits: Array  # parallel to those
    leads: Array  # marks the directors among those, and the leading actors who are seen and not just heard
    films: Ragged  # of each maker
    gains: Array  # parallel to those: what following the maker adds to the film

    @classmethod
    def fit(cls, graph: Graph, audience: Array) -> Makers:
        weights = graph.credit_weights()
        kept = weights >= CREDITED
        movies, makers, weights = graph.links.rows[kept], graph.links.values[kept], weights[kept]
        animated = np.zeros(len(graph.links), bool)
        for genre, name in graph.genres.items():
            animated[graph.films[genre]] |= name.lower().startswith("anim")
        leads = (weights == 1) | ((weights >= LEAD) & ~animated[movies])
        # Actors count for less again, as a cast has many members who often return together.
        weights = np.where(weights < 1, 0.7 * weights, 1)
        films = Ragged.group(makers, movies, len(graph))
        # Less for someone who is in everything, and for a film that few have seen.
        gains = weights * films.lengths[makers] ** -0.25 * (audience[movies] / audience.max()) ** 0.15
        by_maker = gains[np.argsort(makers, kind="stable")].astype(np.float32)
        return cls(Ragged.group(movies, makers, len(graph.links)), weights, leads, films, by_maker)

    @compilable
    def following(self, seen: Array, opinions: Array) -> Following:
        at, entries = spans(self.of_movie, seen)
        credited, places = pick(self.of_movie.values, at), np.empty(len(self.films.starts), np.int32)
        scatter(places, credited, np.arange(len(at)))  # one credit of each maker stands for them all
        makers = pick(credited, marked(pick(places, credited) == np.arange(len(at))))
        scatter(places, makers, np.arange(len(makers)))
        sums = binned(pick(places, credited), pick(opinions, entries) * pick(self.credits, at), len(makers))
        shares = sums / (len(seen) + 2)
        return Following(makers, shares * (1 + DEVOTION * np.abs(shares)), places)

    @compilable
    def terms(self, following: Following) -> Array:
        """For every movie."""
        n_movies = len(self.of_movie.starts) - 1
        return sparse_sum(self.films, self.gains, following.makers, following.strengths, n_movies)

    @compilable
    def is_lead(self, maker: int, movie: int) -> bool:
        is_lead = False
        for at in range(self.of_movie.starts[movie], self.of_movie.starts[movie + 1]):
            is_lead |= self.leads[at] and self.of_movie.values[at] == maker
        return is_lead
