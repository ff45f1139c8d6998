"""Every Cypher statement, one to a file. Values reach a statement only as parameters.

Labels and keys cannot be parameters, so `@name` stands for one from the schema. Those in browser/ have none.
`recommender.store.neo4j.schema` gives the names their values.
"""

from functools import cache
from importlib.resources import files
from string import Template


class _Statement(Template):
    delimiter = "@"


@cache
def statement(path: str, /, **names: str) -> str:
    """The text of `path`.cypher, such as "rule/suggest", with the names filled in."""
    return _Statement(files(__name__).joinpath(f"{path}.cypher").read_text(encoding="utf-8")).substitute(
        names
    )
