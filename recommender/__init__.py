"""Reelgraph: a movie recommender on a Neo4j graph that says why it recommends each film."""

from loader.core.errors import (
    DataError,
    NotFoundError,
    NotReadyError,
    ReelgraphError,
    UnavailableError,
    UsageError,
)
from recommender.evaluation.peers import GenrePeer, Peer
from recommender.facade import Recommender
from recommender.models.ratings import Ratings
from recommender.models.training import Training
from recommender.rows import Rows, Stream
from recommender.store.server import Server

__all__ = [
    "DataError",
    "GenrePeer",
    "NotFoundError",
    "NotReadyError",
    "Peer",
    "Ratings",
    "Recommender",
    "ReelgraphError",
    "Rows",
    "Server",
    "Stream",
    "Training",
    "UnavailableError",
    "UsageError",
]
