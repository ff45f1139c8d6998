"""What a person may say about a file, where reading it cannot tell."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from loader.core.errors import UsageError
from loader.core.messages import Option
from loader.tables.files import File
from loader.tables.headings import meanings

SKIP = ("-", "_", "")  # in `columns`, a column that is not read


@dataclass(frozen=True)
class Options:
    scale: float | None = None  # the highest rating there can be
    columns: str | Sequence[str] | None = None  # every column, in order: "user,-,movie,rating" or a list
    encoding: str | None = None
    usual_scale: float | None = None  # for a table whose heading names none, if `scale` does not either

    def __post_init__(self) -> None:
        if self.scale is not None and not 0 < self.scale < math.inf:
            raise UsageError(Option("scale"), f" is the top of the scale, such as 10, not {self.scale:g}.")
        for name in self.names:
            if name not in SKIP and not meanings([name]):
                cure = "Use user, title, year, movie id, imdb id, rating, liked, seen, date, or - to skip."
                raise UsageError(Option("columns"), f" cannot name a column {name!r}.", cure=cure)
        if self.names and not meanings(self.names):
            raise UsageError(Option("columns"), " skips every column.")
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise UsageError(f"There is no encoding {self.encoding!r}. Try utf-8 or cp1252.") from None

    @property
    def names(self) -> list[str]:
        """The columns; none if the header is to name them."""
        given = self.columns or ()
        return [name.strip() for name in (given.split(",") if isinstance(given, str) else given)]

    def encoded(self, files: Mapping[str, File]) -> dict[str, File]:
        return {key: replace(file, encoding=self.encoding or file.encoding) for key, file in files.items()}
