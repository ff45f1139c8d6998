"""Notes and errors as a caller of the API needs them."""

from dataclasses import dataclass
from pathlib import Path

from loader.core.errors import ReelgraphError
from loader.core.messages import Command, Option, spelled
from recommender.web.schemas import Problem

# The API's, of the verbs that messages name.
ROUTES = ("add", "export", "import", "match", "rate", "recommend", "record", "rename", "search")


@dataclass(frozen=True)
class Wording:
    home: Path | None  # the server's, unless a command finds it without being told

    def worded(self, text: str) -> str:
        return spelled(text, self._in_http)

    def problem(self, error: Exception) -> Problem:
        if not isinstance(error, ReelgraphError):
            return Problem(str(error), str(error))
        options = {part.name: part.value for part in error.cure.parts if isinstance(part, Option)}
        candidates = [candidate._asdict() for candidate in error.candidates]
        return Problem(self.worded(error.message), self.worded(error.cause), options, candidates, error.given)

    def _in_http(self, part: Option | Command) -> str:
        """What only the server's operator can do is spelled for the shell."""
        if isinstance(part, Command):
            return f"/api/{part.verb}" if part.verb in ROUTES else part.at(self.home).in_shell()
        if part.name == "with":
            return Command("load", "SOURCE", part).at(self.home).in_shell()
        return (
            part.name if part.value is None else f"{part.name}={'true' if part.value is True else part.value}"
        )
