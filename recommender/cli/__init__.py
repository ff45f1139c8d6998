"""The `reelgraph` command: parse, call the facade, render."""

from recommender.cli import ask, data, demo, evaluate, neo4j, people, serve
from recommender.cli.app import app

__all__ = ["app", "ask", "data", "demo", "evaluate", "main", "neo4j", "people", "serve"]


def main() -> None:
    app(prog_name="reelgraph")
