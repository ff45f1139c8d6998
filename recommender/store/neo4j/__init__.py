"""The store that the product is built for. Every statement is in the `cypher` package."""

from recommender.store.neo4j.store import Neo4jStore

__all__ = ["Neo4jStore"]
