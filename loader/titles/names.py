"""Every name that the movies bear, to be looked up by key or by word without reading them all."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from loader.core.packed import Array, Ragged, Strings
from loader.titles.parsing import terms, words


@dataclass(frozen=True, eq=False)
class Names:
    """Titles and aliases in the order of their keys. A *name* is a position in that order."""

    keys: Strings
    texts: Strings
    movies: Array
    is_alias: Array
    vocabulary: Strings  # sorted, so the words that share a prefix lie together
    postings: Ragged  # the names that hold each word

    @classmethod
    def build(cls, titles: Sequence[str], aliases: Sequence[Sequence[str]]) -> Names:
        texts = [*titles, *chain.from_iterable(aliases)]
        movies = np.arange(len(titles), dtype=np.int32)
        movies = np.concatenate([movies, movies.repeat([len(others) for others in aliases])])

        # One flat list of words: a list kept for each name would set the garbage collector running.
        keys, lengths, every_word = [], [], []
        for spelled in map(words, texts):
            keys.append("".join(terms(spelled)))
            lengths.append(len(spelled))
            every_word += spelled

        order = sorted(range(len(keys)), key=keys.__getitem__)
        vocabulary = {word: at for at, word in enumerate(sorted(set(every_word)))}
        rows = np.fromiter(map(vocabulary.__getitem__, every_word), np.int32, len(every_word))
        return cls(
            Strings.of(map(keys.__getitem__, order)),
            Strings.of(map(texts.__getitem__, order)),
            movies[order],
            np.array(order) >= len(titles),
            Strings.of(vocabulary),
            Ragged.group(rows, np.argsort(order).repeat(lengths), len(vocabulary)),
        )

    def with_key(self, key: str) -> range:
        first = last = bisect_left(self.keys, key)
        while last < len(self.movies) and self.keys[last] == key:
            last += 1
        return range(first, last)

    def with_key_prefix(self, prefix: str) -> Array:
        return np.arange(*_starting(self.keys, prefix))

    def with_word(self, word: str) -> Array:
        row = self.vocabulary.find(word)
        return self.postings.values[:0] if row is None else self.postings[row]

    def with_word_prefix(self, prefix: str) -> Array:
        first, last = _starting(self.vocabulary, prefix)
        return self.postings.values[self.postings.starts[first] : self.postings.starts[last]]

    def with_word_like(self, word: str, typos: int) -> Array:
        """The names with a word at most `typos` edits away; swapping two letters is one edit."""
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        near = extract(word, self._decoded_vocabulary, scorer=OSA.distance, score_cutoff=typos, limit=None)
        return self.postings.gather(np.array([row for _, _, row in near], np.int64))

    @cached_property
    def _decoded_vocabulary(self) -> list[str]:
        return list(self.vocabulary)


def _starting(strings: Strings, prefix: str) -> tuple[int, int]:
    first = bisect_left(strings, prefix)
    return first, bisect_right(strings, prefix + "\U0010ffff", first)
