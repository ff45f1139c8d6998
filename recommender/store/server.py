"""Which Neo4j server, if any, a home uses."""

import json
import os
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path

from loader.core.errors import ReelgraphError
from loader.core.messages import Command

CHOICE = "server.json"
LOCAL = "neo4j"  # the folder of the Neo4j that the launcher runs
LOCAL_DATA = f"{LOCAL}/data/databases"


@dataclass(frozen=True)
class Server:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None
    local: bool = False  # `reelgraph neo4j start` runs it, so that is the cure when it is down


def configured(home: Path) -> Server | None:
    """The server that NEO4J_URI names, else the one that this home chose, running or not.

    None means the embedded store.
    """
    if uri := os.environ.get("NEO4J_URI"):
        return Server(
            uri,
            os.environ.get("NEO4J_USERNAME") or "neo4j",
            os.environ.get("NEO4J_PASSWORD", ""),
            os.environ.get("NEO4J_DATABASE") or None,
        )
    return chosen(home)


def chosen(home: Path) -> Server | None:
    try:
        with open(f"{home}/{CHOICE}", "rb", buffering=0) as file:  # noqa: PTH123, as each answer asks
            return Server(**json.loads(file.read()))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, TypeError) as error:
        raise ReelgraphError(
            f"Cannot read {home / CHOICE}.",
            cure=[
                "Run ",
                Command("neo4j start"),
                " to write it again, or delete it to use the embedded store.",
            ],
        ) from error


def choose(home: Path, server: Server) -> None:
    """Make this the server that the home uses."""
    write_private(home / CHOICE, json.dumps(asdict(server), indent=2))


def leave(home: Path) -> None:
    """Make the embedded store the one that the home uses."""
    (home / CHOICE).unlink(missing_ok=True)


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, with one that only its owner can read."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent)  # created with mode 0600
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(text)
    Path(draft).replace(path)
