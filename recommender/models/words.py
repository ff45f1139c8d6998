"""Where each word stands in some texts. Words count by their stems, so "travels" finds "travelling"."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from loader.core.packed import Array, Ragged, Strings, starts_of

# A lone "I" is a word only in a war's name.
WORD = re.compile(r"(?<=[Ww]ar )[Ii]\b|\d+(?:[.,]\d+)+|(?![Ii]\b)[^\W_]+(?:['’][^\W_]+)?")
APART = ("animat", "anime", "musical", "universit")  # not animals, music or the universe, as stems would say
SAME = {"i": "1", "ii": "2", "romant": "romanc"}  # stems that it keeps apart
LONGEST = 3000  # characters of a text that are indexed
STOP_WORDS = frozenset(
    """a about after all also an and any are as at be been before being but by can did do does film films
    for from had has have he her him his how if in into is it it's its me movie movies my of on or our
    she so some something than that the their them then there these they this those to was we were what
    when where which while who whose why will with would you your""".split()  # noqa: SIM905
)


def spans_of_words(text: str) -> list[tuple[int, int]]:
    """Where in a text the words are that `stems` gives."""
    return [found.span() for found in WORD.finditer(text[:LONGEST]) if found[0].lower() not in STOP_WORDS]


def stems(text: str) -> list[str]:
    """
    >>> stems("I travelled to the cafés of World War I, with 2,000 animated animals")
    ['travel', 'cafe', 'world', 'war', '1', '2,000', 'animat', 'anim']
    """
    return _stemmed(_words(text))


@dataclass(frozen=True, eq=False)
class Words:
    """A *place* is a position among the words of all the texts, end to end."""

    vocabulary: Strings  # sorted
    places: Ragged  # of each stem, in rising order
    starts: Array  # each text's first place

    @classmethod
    def of(cls, texts: Iterable[str]) -> Words:
        spellings: dict[str, int] = {}
        lengths, spelled = [], []
        for words in map(_words, texts):
            lengths.append(len(words))
            spelled += [spellings.setdefault(word, len(spellings)) for word in words]
        stemmed = _stemmed(list(spellings)) if spellings else []
        numbers = {stem: at for at, stem in enumerate(sorted(set(stemmed)))}
        rows = np.array([numbers[stem] for stem in stemmed], np.int64)[np.array(spelled, np.int64)]
        places = Ragged.group(rows, np.arange(len(rows)), len(numbers))
        return cls(Strings.of(numbers), places, starts_of(np.array(lengths, np.int64)))

    def find(self, stem: str) -> Array:
        row = self.vocabulary.find(stem)
        return self.places.values[:0] if row is None else self.places[row]

    def texts_at(self, places: Array) -> Array:
        return self.starts.searchsorted(places, side="right") - 1


def _words(text: str) -> list[str]:
    return [word for word in map(str.lower, WORD.findall(text[:LONGEST])) if word not in STOP_WORDS]


def _stemmed(words: list[str]) -> list[str]:
    from Stemmer import Stemmer

    plain = [re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word)) for word in words]
    stemmed = Stemmer("english", 0).stemWords([word.replace("’", "'") for word in plain])
    return [
        next(filter(word.startswith, APART)) if word.startswith(APART) else SAME.get(stem, stem)
        for word, stem in zip(plain, stemmed, strict=True)
    ]
