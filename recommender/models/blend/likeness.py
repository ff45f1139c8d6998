"""How well a film's description fits a history's. It counts the more, the less ratings say of either."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np

from loader.core.packed import Array
from recommender.models.blend.embedding import Embedding, unit_rows
from recommender.models.blend.mix import Mix
from recommender.models.blend.opinions import ramp
from recommender.models.description import Description
from recommender.models.numerics.jit import compilable
from recommender.models.numerics.vectors import dots, pick, total, weighted_sum
from recommender.models.traits.model import Traits

AGREEMENT = (0.45, 0.7)  # the squared length of a history's mean genres: of mixed films, and of one kind
UNSURE = 3.0  # the weight of genres and of themes, for a history that only its descriptions place


@dataclass(frozen=True, eq=False)
class Likeness:
    genres: Array  # movies × genres, each row of unit length; a rare genre weighs more
    topics: Array  # see `Description.topics`
    doubt: Array  # see `Embedding.doubt`
    # Movies × (fame, lack of merit). Someone who likes small, acclaimed films wants neither to be greater.
    calibre: Array

    @classmethod
    def of(cls, description: Description, embedding: Embedding, traits: Traits | None) -> Self:
        genres = description.graph.genre_matrix()
        rarity = np.sqrt(np.log1p(len(genres)) - np.log(genres.sum(axis=0)), dtype=np.float32)
        merit = traits.biases / (traits.biases.std() + 1e-6) if traits else np.zeros(len(genres))
        calibre = np.column_stack([0.5 * np.log(embedding.expected), -0.4 * merit]).astype(np.float32)
        return cls(unit_rows(genres * rarity), description.topics, embedding.doubt, calibre)

    @compilable
    def factors(
        self, seen: Array, opinions: Array, short: float, unsure: float, movies: Array, mix: Mix
    ) -> tuple[Array, Array, Array, float]:
        """The logs of the factors of genres, themes and calibre; and how far the history agrees on genre."""
        length, genres = max(len(seen), 1), weighted_sum(self.genres, seen, opinions)
        agreement = ramp(total(genres * genres) / length**2, *AGREEMENT)
        weight = short**0.5 * ((1 - short) ** 2 + short * agreement + UNSURE * unsure)
        by_genres = dots(self.genres, movies, genres * np.float32(mix.genres * weight / (length + 1)))

        topics = weighted_sum(self.topics, seen, opinions) * np.float32(mix.themes / (length + 1))
        weights = np.float32(short / 2 + UNSURE * unsure) + np.float32(2) * pick(self.doubt, movies)

        liked, excess = np.maximum(opinions, np.float32(0)), np.zeros(len(movies), np.float32)
        likes = total(liked)
        if likes > 0:
            for column, usual in enumerate(weighted_sum(self.calibre, seen, liked)):
                own = pick(self.calibre[:, column], movies)
                excess += np.maximum(own - np.float32(usual / (likes + 1e-6)), np.float32(0))
        by_themes = dots(self.topics, movies, topics) * weights
        return by_genres, by_themes, excess * np.float32(-unsure * short), agreement
