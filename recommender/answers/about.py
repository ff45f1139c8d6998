"""Which films are about some words, how well they fit, and what in each of them matched.

Words that usually stand together, such as "time travel", are one *subject*, and must stand together to match.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import reduce

import numpy as np

from loader.core.errors import NotFoundError, UsageError
from loader.core.messages import Command, Option
from loader.core.notes import note_count
from loader.core.packed import Array
from loader.core.schema import GENRE, TAG
from recommender.answers.reasons import Reason, listing
from recommender.catalogue import Catalogue
from recommender.models.graph import Graph
from recommender.models.words import Words, spans_of_words, stems

MOST_WORDS = 12
GAP = 1  # words that may come between those of a subject: "travels back in time"
# Words are one subject if they stand together in this share of the films that have them all, and in so many.
AS_A_TAG, IN_PLOTS_ALONE = (0.2, 1), (0.4, 8)
IN_PLOT = 0.5  # the strength of a mention in the plot, where a film's main tag has 1
ENOUGH = 30  # with fewer films that have every subject, those that have the rarer half count too
CONTEXT = 5  # words of a plot that are quoted on each side


@dataclass(frozen=True, eq=False)
class Subject:
    stems: list[str]
    typed: str
    by_entity: Array  # how well each entity's name fits, from 0 to 1
    places: Array  # where it stands in the plots
    by_language: Array  # marks the movies whose main language it names
    strengths: Array  # each movie's, from 0 to 1

    @classmethod
    def find(cls, graph: Graph, words: list[str], typed: str) -> Subject:
        names, plots = graph.name_words, graph.plot_words
        texts, by_entity = names.texts_at(_together(names, words, in_order=True)), np.zeros(len(graph))
        by_entity[graph.first_theme + texts] = np.minimum(len(words) / np.diff(names.starts)[texts], 1) ** 0.5
        movies = np.unique(graph.films.gather(np.flatnonzero(by_entity)))
        at, owners = graph.links.spans(movies)
        heaviest = np.zeros(len(movies))
        np.maximum.at(heaviest, owners, graph.weights[at])
        entities = graph.links.values[at]
        shares = np.where(graph.is_of(TAG, entities), graph.weights[at] / heaviest[owners], 1)
        linked = np.zeros(len(graph.links))
        np.maximum.at(linked, movies[owners], by_entity[entities] * (0.45 + 0.4 * np.sqrt(shares)))

        languages, places = graph.facts.language.main(), _together(plots, words)
        by_language = languages.marks([stems(name) == words for name in languages.names])
        mentions = np.minimum(np.bincount(plots.texts_at(places), minlength=len(linked)), 2)
        strengths = 1 - (1 - np.maximum(linked, 0.85 * by_language)) * (1 - IN_PLOT) ** np.sqrt(mentions)
        return cls(words, typed, by_entity, places, by_language, strengths)

    def evidence(self, graph: Graph, movie: int) -> tuple[str, str]:
        """Which of the film's facts matched best, and its text."""
        entities = graph.links[movie]
        if self.by_language[movie]:
            return "language", graph.facts.language.main()[movie]
        if (fits := self.by_entity[entities]).any():
            entity = int(entities[fits.argmax()])
            return graph.kind_of(entity).name, graph.names[entity]
        start = graph.plot_words.starts[movie]
        first = self.places[self.places.searchsorted(start)] - start
        return "plot", _quoted(graph.facts.plot[movie], int(first), len(self.stems))


@dataclass(frozen=True, eq=False)
class About:
    graph: Graph
    subjects: list[Subject]
    fit: Array  # each movie's; 0 rules it out

    @classmethod
    def of(cls, catalogue: Catalogue, topics: Array, text: str, notes: list[str]) -> About:
        """`topics` is `Description.topics`."""
        graph, subjects = catalogue.graph, _subjects(catalogue.graph, text)
        if not (found := [subject for subject in subjects if subject.strengths.any()]):
            raise _nothing_about(catalogue, text)
        if lost := [repr(subject.typed) for subject in subjects if not subject.strengths.any()]:
            notes.append(f"No tag or plot has {listing(lost)}.")
        undescribed = ~graph.has_any(TAG) & ~graph.facts.known("plot")
        note_count(notes, undescribed.sum(), "Films whose subject is not known, as they have no tags or plot")

        strengths = np.array([subject.strengths for subject in found])
        has = strengths > 0
        rarity = np.log1p(len(catalogue) / has.sum(axis=1))
        share, whole = rarity @ has / rarity.sum(), has.all(axis=0)
        fit = rarity @ strengths / rarity.sum() * share**6
        fit *= whole if whole.sum() >= ENOUGH else share >= min(0.499, share.max())
        if (fit > 0).sum() > whole.sum():
            notes.append(f"Films that fit all of it: {whole.sum():,}. Others fit a part.")
        # A word may be used in passing. Such a film has little else in common with the rest.
        movies = np.flatnonzero(fit)
        centre = fit[movies] ** 2 @ topics[movies]
        fit[movies] *= np.exp(topics[movies] @ centre / (np.linalg.norm(centre) + 1e-9) - 1)
        return cls(graph, found, fit)

    def reason(self, movie: int) -> Reason:
        found = dict.fromkeys(
            each.evidence(self.graph, movie) for each in self.subjects if each.strengths[movie]
        )
        wordings = {
            "tag": "tagged “{}”",
            "plot": "its plot has “{}”",
            "language": "in {}",
            "country": "from {}",
        }
        kind, name = next(iter(found))
        return Reason("; ".join(wordings.get(kind, "{}").format(text) for kind, text in found), kind, name)


def _subjects(graph: Graph, text: str) -> list[Subject]:
    text = re.sub("(?i)science[- ]fiction", "sci-fi", text)
    words, spans = stems(text), spans_of_words(text)
    if not 0 < len(words) <= MOST_WORDS:
        raise UsageError(Option("about"), f" takes 1 to {MOST_WORDS} telling words, such as time travel.")
    subjects, first = list[Subject](), 0
    for at, word in enumerate(words):
        alone = Subject.find(graph, [word], text[slice(*spans[at])])
        if subjects:
            joined = Subject.find(graph, words[first : at + 1], text[spans[first][0] : spans[at][1]])
            apart = np.count_nonzero(subjects[-1].strengths * alone.strengths)
            share, least = AS_A_TAG if joined.by_entity.any() else IN_PLOTS_ALONE
            if np.count_nonzero(joined.strengths) >= max(share * apart, least) and not _is_label(graph, word):
                subjects[-1] = joined
                continue
        subjects.append(alone)
        first = at
    return subjects


def _is_label(graph: Graph, word: str) -> bool:
    """In "zombie comedy", a genre stands for itself."""
    return any(stems(name) == [word] for name in graph.genres.values() if name.lower() != "war")


def _together(index: Words, words: list[str], *, in_order: bool = False) -> Array:
    """The first place of each passage that has all these stems. A plot may have them in any order."""

    def near(places: Array, others: Array) -> Array:
        texts = index.texts_at(places)
        low = np.maximum(places - (0 if in_order else reach), index.starts[texts])
        high = np.minimum(places + reach + 1, index.starts[texts + 1])
        found = others.searchsorted(low)
        kept = np.flatnonzero(found < others.searchsorted(high))
        firsts: Array = np.minimum(places[kept], others[found[kept]])
        return firsts

    reach = len(words) - 1 + GAP
    return np.unique(reduce(near, map(index.find, words)))


def _quoted(plot: str, first: int, length: int) -> str:
    """The passage that starts at a telling word, with a few words around it."""
    spans = spans_of_words(plot)
    start, end = spans[first][0], spans[min(first + length - 1, len(spans) - 1)][1]
    before, after = plot[:start].split(" "), plot[end:].split(" ")
    passage = " ".join(before[-CONTEXT - 1 :]) + plot[start:end] + " ".join(after[: CONTEXT + 1])
    return "…" * (len(before) > CONTEXT + 1) + passage + "…" * (len(after) > CONTEXT + 1)


def _nothing_about(catalogue: Catalogue, text: str) -> NotFoundError:
    if catalogue.graph.has_subjects:
        candidates = catalogue.entities.nearest(text, (TAG, GENRE))
        cure = "The nearest tags are:" if candidates else "Try other words."
        return NotFoundError(f"No tag or plot has {text!r}.", cure=cure, candidates=candidates, given=text)
    source = (
        "Give ",
        Command("add"),
        " a table of movies that has them, or load with ",
        Option("with", "hetrec"),
        ".",
    )
    return NotFoundError("The data has no tags, keywords or plots.", cure=source)
