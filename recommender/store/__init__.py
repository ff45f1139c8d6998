"""Where the data lives: Neo4j when one is configured, else the embedded store."""

from __future__ import annotations

from pathlib import Path

from recommender.store.protocol import Store
from recommender.store.server import Server


def open_store(home: Path, server: Server | None) -> Store:
    # Importing the Neo4j driver costs more than a whole answer from the embedded store.
    if server is None:
        from recommender.store.embedded import EmbeddedStore

        return EmbeddedStore(home / "store")
    from recommender.store.neo4j import Neo4jStore

    return Neo4jStore(server)
