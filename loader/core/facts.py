"""What is known of a film besides its name and links, and the one spelling of each such fact."""

import re
import unicodedata
from functools import cache

from loader.core.properties import column_key

# For each fact, and for the two kinds of link that a table lists, the headings that mean it, best first.
HEADINGS = {
    "runtime": [
        "runtime",
        r"(runtime|runningtime|duration|length)(in)?(m|s|h|(min|sec|hour|hr|ms|milli)[a-z]*)?|minutes",
    ],
    "language": ["(original)?language", "(spoken)?languages|lang"],
    "certificate": ["certificate", "certification|mpaa(rating)?|(content|age)rating"],
    "plot": ["plot", "overview|synopsis|plot(summary|outline)|storyline", "description|summary"],
    "votes": ["votes", "(imdb|tmdb|num|numberof)votes|votecount"],
    "average": ["average", "(imdb|tmdb|average|avg)rating|voteaverage"],
    "countries": ["countr(y|ies)", "(production|origin)countr(y|ies)|countr(y|ies)oforigin"],
    "tags": ["(plot)?keywords?", "tags?|themes?"],
}

_NUMBER = r"(\d{1,9}(?:[.,]\d+)?)"
_DURATION = re.compile(
    rf"(?:pt)?(?:{_NUMBER} ?h(?:ours?|rs?)?\.?)? ?(?:{_NUMBER} ?(?:m(?:in(?:ute)?s?)?\.?|')?)? ?(?:\d+ ?s)?"
)
_CLOCK = re.compile(r"(\d\d?):([0-5]\d)(:\d\d)?")

# Where film sources and everyday speech differ from Unicode's names, which Babel has.
_COUNTRIES = {
    "United States": ["United States of America", "America"],
    "United Kingdom": ["Great Britain", "Britain", "England"],
    "South Korea": ["Korea", "Republic of Korea"],
    "Russia": ["Russian Federation"],
    "Czech Republic": ["Czechia"],
    "Turkey": ["Türkiye"],
    "Hong Kong": ["Hong Kong SAR China"],
    "Macao": ["Macao SAR China"],
    "North Macedonia": ["Macedonia", "Republic of Macedonia"],
    "Palestine": ["Palestinian Territories", "Palestinian Territory", "Occupied Palestinian Territory"],
    "Germany": ["West Germany"],
    "Soviet Union": ["SU", "USSR"],
}
_LANGUAGES = {
    "Cantonese": ["cn"],
    "Chinese": ["Mandarin"],
    "Norwegian": ["Norwegian Bokmål"],
    "Persian": ["Farsi"],
}


def fact_headed(heading: str) -> tuple[str, int] | None:
    """The fact that a column's name stands for, and how many spellings of it are likelier.

    >>> fact_headed("Runtime (min)"), fact_headed("Plot"), fact_headed("Mood")
    (('runtime', 1), ('plot', 0), None)
    """
    for fact, patterns in HEADINGS.items():
        for rank, pattern in enumerate(patterns):
            if re.fullmatch(pattern, column_key(heading)):
                return fact, rank
    return None


def minutes(text: str) -> float | None:
    """
    >>> [minutes(text) for text in ("117", "117 min", "1h 57m", "1:57:00", "PT1H57M", "1.5 hours", "long")]
    [117.0, 117.0, 117.0, 117.0, 117.0, 90.0, None]
    """
    text = text.strip().lower()
    if not (found := _CLOCK.fullmatch(text) or _DURATION.fullmatch(text)) or not (found[1] or found[2]):
        return None
    hours, rest = (float((found[at] or "0").replace(",", ".")) for at in (1, 2))
    return 60 * hours + rest


def country_name(text: str) -> str:
    """In English, from a name or an ISO code. One that is not known stays as it is.

    >>> [country_name(text) for text in ("USA", "fr", "hong kong", "Czechoslovakia")]
    ['United States', 'France', 'Hong Kong', 'Czechoslovakia']
    """
    return _countries().get(_plain(text), text)


def language_name(text: str) -> str:
    """
    >>> [language_name(text) for text in ("hi", "fre", "pt-BR", "Deutsch", "korean")]
    ['Hindi', 'French', 'Portuguese', 'Deutsch', 'Korean']
    """
    return _languages().get(_plain(re.sub(r"^([a-z]{2})[-_]\w{2,4}$", r"\1", text)), text)


@cache
def _countries() -> dict[str, str]:
    from babel.core import Locale, get_global

    codes = {old: new[0] for old, new in get_global("territory_aliases").items() if len(new) == 1}
    return _by_spelling(dict(Locale("en").territories), codes, _COUNTRIES)


@cache
def _languages() -> dict[str, str]:
    from babel.core import Locale, get_global

    return _by_spelling(dict(Locale("en").languages), dict(get_global("language_aliases")), _LANGUAGES)


def _by_spelling(names: dict[str, str], codes: dict[str, str], usual: dict[str, list[str]]) -> dict[str, str]:
    """`names` is by code, and `codes` leads from further codes to those."""
    ours = {_plain(other): name for name, others in usual.items() for other in (name, *others)}
    spellings = {other: names[code] for other, code in codes.items() if code in names}
    spellings |= names | {name: name for name in names.values()}
    return {_plain(spelling): ours.get(_plain(name), name) for spelling, name in spellings.items()} | ours


def _plain(name: str) -> str:
    return column_key(unicodedata.normalize("NFKD", name.replace("&", "and")))
