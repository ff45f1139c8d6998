"""Notes and errors as a caller of the API needs them."""

from loader.core.errors import ReelgraphError
from loader.core.messages import Command, Option, spelled
from recommender.web.schemas import Problem

ROUTES = (
    "add",
    "export",
    "import",
    "match",
    "rate",
    "recommend",
    "search",
)  # the API's, of those in messages


def worded(text: str) -> str:
    return spelled(text, _in_http)


def problem(error: Exception) -> Problem:
    if not isinstance(error, ReelgraphError):
        return Problem(str(error), str(error))
    options = {part.name: part.value for part in error.cure.parts if isinstance(part, Option)}
    candidates = [candidate._asdict() for candidate in error.candidates]
    return Problem(worded(error.message), worded(error.cause), options, candidates)


def _in_http(part: Option | Command) -> str:
    """What only the server's operator can do is spelled for the shell."""
    if isinstance(part, Command):
        return f"/api/{part.verb}" if part.verb in ROUTES else part.in_shell()
    if part.name == "with":
        return Command("load", "SOURCE", part).in_shell()
    return part.name if part.value is None else f"{part.name}={'true' if part.value is True else part.value}"
