"""The store that needs no server: Parquet for the bulk tables, SQLite for what people enter."""

from recommender.store.embedded.store import EmbeddedStore

__all__ = ["EmbeddedStore"]
