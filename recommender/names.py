"""People's names. Case and Unicode form do not tell two people apart; in a loaded user's id they do."""

import unicodedata
from collections.abc import Iterable

from loader.core.errors import UsageError

LONGEST = 100


def namesake(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that is this name: as it is spelled, or else in another way.

    >>> namesake("ZOE\\u0308", ["Zoe", "Zoë"]), namesake("anna", ["Anna", "anna"]), namesake("Ann", ["Anna"])
    ('Zoë', 'anna', None)
    """
    same = [other for other in names if _folded(other) == _folded(name)]
    return name if name in same else next(iter(same), None)


def new_name(name: str) -> str:
    """As it is stored for someone new."""
    if not 0 < len(name) <= LONGEST or name != name.strip() or not name.isprintable():
        raise UsageError(f"A name is 1 to {LONGEST} printable characters, with no space at either end.")
    return unicodedata.normalize("NFC", name)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
