"""Every Cypher statement, one to a file. Values reach a statement only as parameters."""

from functools import cache
from importlib.resources import files


@cache
def statement(name: str) -> str:
    """The text of `name`.cypher, such as "rule/suggest"."""
    return files(__name__).joinpath(f"{name}.cypher").read_text(encoding="utf-8")
