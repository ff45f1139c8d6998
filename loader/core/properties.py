"""A film's properties: the columns of a user's own that Reelgraph keeps, and gives no meaning."""

from typing import Any

Properties = dict[str, dict[str, Any]]  # by movie id, then column: text, a number, a flag, or a list of such

_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


def column_key(name: str) -> str:
    """What two spellings of one column's name have in common.

    >>> column_key("IMDb Rating") == column_key("imdb_rating")
    True
    """
    return "".join(filter(str.isalnum, name.casefold()))


def flag(text: str) -> bool | None:
    return _FLAGS.get(text.lower())
