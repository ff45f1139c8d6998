"""The whole main job in one command."""

import shlex
from typing import Annotated

import typer

from recommender import Recommender
from recommender.cli import neo4j
from recommender.cli.app import FormatOption, Home, app, home_of
from recommender.cli.output import Format, note, show

REAL_DATA = """
For real data:
  reelgraph load ml-latest-small --with hetrec
  reelgraph train
  reelgraph recommend --like Alien --like "Blade Runner" --like Fargo"""


@app.command()
def demo(
    context: typer.Context,
    source: Annotated[
        str, typer.Argument(help="What to load. The bundled sample needs no network.")
    ] = "sample",
    on_neo4j: Annotated[bool, typer.Option("--neo4j", help="Start a local Neo4j, and run on that.")] = False,
    form: FormatOption = None,
    home: Home = None,
) -> None:
    """Load, train and recommend, in a home of its own."""
    own = home_of(context, home) / ("demo-neo4j" if on_neo4j else "demo")
    running = neo4j.launch(own) if on_neo4j else None
    # The store is named outright: the demo replaces data, so it must never follow NEO4J_URI.
    with Recommender(own, server=running.server if running else "embedded") as recommender:
        loaded = recommender.load(source, replace=True)
        status = loaded[0]
        note(f"Loaded {status.source}: {status.ratings:,} ratings of {status.movies:,} films. Training.")
        for text in loaded.notes:
            note(text)
        recommender.train()
        user = recommender.store.read().user_ids[0]
        note("")
        show(recommender.recommend(user, n=5), form or Format.table)
    place = f"--home {shlex.quote(str(own))}"
    note(f"\nTo ask more of this data:\n  reelgraph taste {shlex.quote(user)} {place}")
    if running:
        note(f"\n{neo4j.describe(running)}\nStop it:  reelgraph neo4j stop {place}")
    note(REAL_DATA)
