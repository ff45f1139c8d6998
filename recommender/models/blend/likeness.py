"""How well a film's description fits a history's. It counts the more, the less ratings say of either."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np

from loader.core.packed import Array
from recommender.models.blend.embedding import Embedding, unit_rows
from recommender.models.blend.mix import Mix
from recommender.models.blend.parts import Parts
from recommender.models.description import Description
from recommender.models.ratings import Ratings
from recommender.models.traits.model import Traits

AGREEMENT = (0.45, 0.7)  # the squared length of a history's mean genres: of mixed films, and of one kind
UNSURE = 3.0  # the weight of genres and of themes, for a history that only its descriptions place


@dataclass(frozen=True)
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

    def factors(
        self, histories: Ratings, parts: Parts, movies: Array, mix: Mix
    ) -> tuple[dict[str, Array], Array]:
        """The logs of the factors, users × `movies`; and a column: how far each history agrees on genre."""
        short, unsure, lengths = parts.short, parts.unsure, parts.lengths
        genres = histories.sums(parts.opinions, self.genres)
        agreement = np.interp(np.vecdot(genres, genres)[:, None] / lengths**2, AGREEMENT, (0, 1))
        weight = short**0.5 * ((1 - short) ** 2 + short * agreement.astype(np.float32) + UNSURE * unsure)
        factors = {"genres": genres * (mix.genres * weight / (lengths + 1)) @ self.genres.take(movies, 0).T}
        if self.topics.shape[1]:
            topics = histories.sums(parts.opinions, self.topics) * (mix.themes / (lengths + 1))
            weight = short / 2 + UNSURE * unsure + 2 * self.doubt[movies]
            factors["themes"] = topics @ self.topics.take(movies, 0).T * weight
        liked = np.maximum(parts.opinions, 0)
        totals = np.bincount(histories.users, liked, len(histories)).astype(np.float32)[:, None]
        usual = histories.sums(liked, self.calibre) / (totals + 1e-6)
        excess = np.maximum(self.calibre.take(movies, 0).T[:, None] - usual.T[:, :, None], 0).sum(axis=0)
        factors["calibre"] = excess * -(unsure * short * (totals > 0))
        return factors, agreement.astype(np.float32)
