"""What is known of each film without any rating, as features for models to learn from.

facts     genres, era, runtime, certificate and outside votes; people, countries and language
themes    TF-IDF of the tags, and of the words in the tags and the plot
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from loader.core.packed import Array, Ragged
from loader.core.schema import COUNTRY, TAG
from recommender.models.facts import Labels
from recommender.models.graph import Graph
from recommender.models.numerics.sparse import Sparse, sparse
from recommender.models.words import Words

if TYPE_CHECKING:
    from recommender.models.training import Training

ERA = 5  # years
FEWEST_FILMS = 3  # that have a word, a tag or a label, for it to be a feature
TOPICS = 64
VOTES = 2.0  # the scale of those features. They say the most, so they are penalised the least.


@dataclass(frozen=True, eq=False)
class Description:
    """Each property has a row for every movie."""

    graph: Graph

    @classmethod
    def of(cls, training: Training) -> Description:
        return cls(training.graph)

    def eras(self, years: Array | None = None) -> Array:
        """A year is shared between its two nearest eras. `years` stands in for the movies' own."""
        known = self.graph.years[self.graph.years > 0].clip(1880, 2100) // ERA * ERA
        first, last = (known.min(), known.max()) if len(known) else (0, 0)
        years = self.graph.years if years is None else years
        return _shared(years, np.arange(first, last + 2 * ERA, ERA)) * (years > 0)[:, None]

    @cached_property
    def fame(self) -> Array:
        """The log of the outside votes, in standard deviations, so that their scale plays no part."""
        votes = self.graph.facts.votes
        return _standard(np.log(np.maximum(votes, 1)), votes > 0)

    @cached_property
    def numbers(self) -> Array:
        """The facts that most movies have a value of, but for the era."""
        graph, facts = self.graph, self.graph.facts
        cast = np.log1p(np.bincount(graph.links.rows, graph.is_maker[graph.links.values], len(graph.links)))
        sure = np.clip((self.fame + 1.5) / 2, 0.1, 1)  # an average of few votes says little
        columns = [
            graph.genre_matrix(),
            cast - cast.mean(),
            _standard(np.log(np.clip(facts.runtime, 60, 200)), facts.runtime > 0) / 2,
            _one_hot(facts.certificate).toarray(),
            VOTES * self.fame,
            VOTES * _shared(self.fame, np.arange(-2, 4)) * (facts.votes > 0)[:, None],
            VOTES * _standard(facts.average, facts.average > 0) * sure,
        ]
        numbers = np.column_stack(columns).astype(np.float32)
        return numbers[:, numbers.any(axis=0)]

    @cached_property
    def links(self) -> Sparse:
        """Makers, countries and main languages."""
        from scipy.sparse import hstack

        graph = self.graph
        countries = sparse(graph.links, len(graph))[:, graph.span(COUNTRY)]
        return hstack([graph.maker_matrix(), _unit(countries), _one_hot(graph.facts.language.main())], "csr")

    @cached_property
    def themes(self) -> Sparse:
        """Each row has unit length, or is empty."""
        from scipy.sparse import hstack

        graph, span = self.graph, self.graph.span(TAG)
        tags = sparse(graph.links, len(graph), np.sqrt(graph.weights))[:, span]
        stems = sorted({*graph.name_words.vocabulary, *graph.plot_words.vocabulary})
        in_tags = _counts(graph.name_words, stems)[span.start - graph.first_theme :][: tags.shape[1]]
        counts = hstack([tags, (tags @ in_tags + _counts(graph.plot_words, stems)).sqrt()], "csr")
        counts.eliminate_zeros()
        films = np.bincount(counts.indices, minlength=counts.shape[1])
        kept, described = np.flatnonzero(films >= FEWEST_FILMS), np.count_nonzero(np.diff(counts.indptr))
        return _unit(counts[:, kept].multiply(np.log((described + 1) / films[kept])).tocsr())

    @cached_property
    def topics(self) -> Array:
        """The leading components of the themes. A row has nearly unit length, unless little is known."""
        from recommender.models.numerics.products import Rows
        from recommender.models.numerics.solvers import leading_components

        if not self.themes.shape[1]:
            return np.zeros((self.themes.shape[0], 0), np.float32)
        themes = Rows.of(self.themes)
        right = leading_components(themes, TOPICS + 1, np.random.default_rng(0)).right
        topics = themes @ right[:, 1:]  # the first is only how usual a film's words are
        scaled: Array = topics / np.sqrt(np.vecdot(topics, topics) + 0.01)[:, None]
        return scaled

    def all_features(self, horizon: int) -> Sparse:
        """Each group is scaled by how much it tells. Years count only up to the `horizon`."""
        from scipy.sparse import csr_array, hstack

        genres, eras = self.graph.genre_matrix(), self.eras(np.minimum(self.graph.years, horizon))
        numbers = csr_array(0.2 * self.numbers[:, genres.shape[1] :])
        groups = _unit(csr_array(genres)), _unit(csr_array(eras)), 1.7 * _unit(self.links), 1.5 * self.themes
        return hstack([*groups, numbers, csr_array(np.full((len(eras), 1), 0.7))], "csr", np.float32)


def _shared(values: Array, knots: Array) -> Array:
    """Each value, shared between the two nearest of some evenly spaced knots."""
    gaps = np.abs(values.clip(knots[0], knots[-1])[:, None] - knots)
    shares: Array = np.maximum(0, 1 - gaps / (knots[1] - knots[0]), dtype=np.float32)
    return shares


def _standard(values: Array, known: Array) -> Array:
    """In standard deviations from the mean. What is not known is 0."""
    if not known.any():
        return np.zeros(len(values))
    return np.where(known, (values - values[known].mean()) / max(values[known].std(), 1e-6), 0)


def _one_hot(labels: Labels) -> Sparse:
    common = np.bincount(labels.codes, minlength=len(labels.names)) >= FEWEST_FILMS
    columns = np.flatnonzero(common & np.array(list(map(bool, labels.names)), bool))
    return sparse(Ragged(labels.codes, np.arange(len(labels.codes) + 1)), len(labels.names))[:, columns]


def _counts(words: Words, stems: list[str]) -> Sparse:
    """Texts × `stems`."""
    from scipy.sparse import csr_array

    numbers = {stem: at for at, stem in enumerate(stems)}
    columns = np.array([numbers[stem] for stem in words.vocabulary], np.int32)[words.places.rows]
    cells = words.texts_at(words.places.values).astype(np.int32), columns
    return csr_array((np.ones(len(columns), np.float32), cells), (len(words.starts) - 1, len(stems)))


def _unit(rows: Sparse) -> Sparse:
    rows = rows.astype(np.float32)
    rows.data /= np.repeat(np.sqrt(rows.power(2).sum(axis=1)) + 1e-9, np.diff(rows.indptr))
    return rows
