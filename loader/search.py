"""Which movies fit some typed words: whole or begun, in any order, or mistyped."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

import numpy as np

from loader.names import Names
from loader.packed import Array
from loader.titles import NUMERALS, key, words

_FILLERS = {"the", "a", "an", "and", "of", "part"}


def fits(names: Names, text: str) -> Iterator[Array]:
    """The movies that fit `text`, one grade of fit at a time, the best first. A movie may recur.

    The dear grades come last, so a caller that has enough never pays for them.
    """
    typed = words(text)
    if not typed:
        return
    needed = [word for word in dict.fromkeys(typed) if word not in _FILLERS] or typed
    yield names.movies[list(names.with_key(key(text)))]

    whole = [_mask(names, *map(names.with_word, _spellings(word))) for word in needed]
    yield names.movies[_all(whole) | _mask(names, names.with_key_prefix(key(text)))]

    begun = [held | _mask(names, names.with_word_prefix(w)) for w, held in zip(needed, whole, strict=True)]
    yield names.movies[_all(begun)]

    near = begun
    for typos, shortest in ((1, 4), (2, 7)):
        near = [
            held | _mask(names, names.with_word_like(word, typos)) if _may_err(word, shortest) else held
            for word, held in zip(needed, near, strict=True)
        ]
        yield names.movies[_all(near)]
        if _all(near).any():
            return

    # Nothing has every word, so one of them is wrong: a sequel that isn't there, a subtitle misremembered.
    held = np.sum(near, axis=0)
    yield names.movies[held >= max(held.max(initial=0), len(needed) / 2)]


def _spellings(word: str) -> set[str]:
    """The word, and any other way to write it as a number: 2, two, ii."""
    number = NUMERALS.get(word, word) if len(word) > 1 else word
    return {word, number, *(name for name, value in NUMERALS.items() if value == number)} - (
        {"i"} if word != "i" else set()
    )


def _may_err(word: str, shortest: int) -> bool:
    return len(word) >= shortest and not word.isdigit()


def _mask(names: Names, *chosen: Array) -> Array:
    mask = np.zeros(len(names.movies), bool)
    mask[np.concatenate(chosen)] = True
    return mask


def _all(masks: list[Array]) -> Array:
    return reduce(np.logical_and, masks)
