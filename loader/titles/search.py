"""Which movies fit some typed words: whole or begun, in any order, or mistyped."""

from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np

from loader.core.packed import Array
from loader.titles.names import Names
from loader.titles.parsing import FILLERS, SHORT_FORMS, key, without_article, words


def fits(names: Names, text: str, typos: bool) -> Iterator[Array]:
    """The movies that fit `text`, one grade of fit at a time, the best first. A movie may recur.

    The dear grades come last, so a caller that has enough never pays for them.
    """
    typed = words(text)
    if not typed:
        return
    needed = [word for word in dict.fromkeys(typed) if word not in FILLERS] or typed
    yield names.movies[[name for name in names.with_key(key(text)) if not names.is_alias[name]]]

    whole = [_mask(names, *map(names.with_word, _spellings(word))) for word in needed]
    opening = _mask(names, names.with_key_prefix("".join(without_article(typed))))
    yield names.movies[_all(whole) | opening]

    begun = [held | _mask(names, names.with_word_prefix(w)) for w, held in zip(needed, whole, strict=True)]
    yield names.movies[_all(begun)]

    if typos and not (_all(begun) | opening).any():
        yield names.movies[_nearest(names, dict(zip(needed, begun, strict=True)))]


def _nearest(names: Names, holding: dict[str, Array]) -> Array:
    """The names for words that no name has all of. `holding` marks the names that have each word."""
    near = dict(holding)
    for typos, shortest in ((1, 4), (2, 7)):
        for word in near:
            if len(word) >= shortest and not word.isdigit():
                near[word] = near[word] | _mask(names, names.with_word_like(word, typos))
        if (found := _all(near.values())).any():
            return found
    # Not a typo, so a wrong word: a sequel that isn't there, or a subtitle misremembered.
    masks = [held if held.any() else near[word] for word, held in holding.items() if not word.isdigit()]
    counts = sum(masks, np.zeros(len(names.movies), np.int32))
    return counts >= max(counts.max(initial=1), len(masks) / 2)


def _spellings(word: str) -> set[str]:
    """The word and its other forms: 2, two, ii. The pronoun "I" is never a number here."""
    if word == "i":
        return {word}
    short = SHORT_FORMS.get(word, word)
    return {word, short, *(long for long in SHORT_FORMS if SHORT_FORMS[long] == short and long != "i")}


def _mask(names: Names, *chosen: Array) -> Array:
    mask = np.zeros(len(names.movies), bool)
    mask[np.concatenate(chosen)] = True
    return mask


def _all(masks: Iterable[Array]) -> Array:
    return reduce(np.logical_and, masks)
