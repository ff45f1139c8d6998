"""Commands that fill the store and train on it."""

from pathlib import Path
from typing import Annotated, Any

import typer

from loader.core.messages import Command, Message
from recommender import Recommender, Rows
from recommender.cli.app import command

LikeFrom = Annotated[
    float | None,
    typer.Option(help="A rating of this many stars or more is a like. Default: the last training's, or 4."),
]
NEXT = Message("Next: ", Command("train"), ".")

Scale = Annotated[float | None, typer.Option(help="The top of your table's rating scale, if not 5.")]
Columns = Annotated[
    str | None,
    typer.Option(help="Your table's columns in order, such as user,movie,-,rating. A - skips one."),
]
Encoding = Annotated[
    str | None, typer.Option(help="Your table's encoding, if not UTF-8, UTF-16 or Windows-1252.")
]
Refresh = Annotated[bool, typer.Option("--refresh", help="Download IMDb's files again, for today's.")]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same result.")]
Set = Annotated[
    list[str] | None, typer.Option("--set", help="A model's setting, as in traits.rank=16. May be repeated.")
]


@command()
def load(
    recommender: Recommender,
    source: Annotated[
        str,
        typer.Argument(
            help="A data set's name (ml-latest-small, hetrec), folder or zip, or a table of ratings or views."
        ),
    ],
    extras: Annotated[
        list[str] | None,
        typer.Option("--with", help="A source that knows more of the same films: hetrec, imdb, a table."),
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Load over the data that is there.")] = False,
    scale: Scale = None,
    columns: Columns = None,
    encoding: Encoding = None,
    unmended: Annotated[
        bool, typer.Option("--unmended", help="HetRec as published, wrong films and credits included.")
    ] = False,
    refresh: Refresh = False,
) -> Rows[Any]:
    """Load ratings, views and movies into the store."""
    rows = recommender.load(
        source,
        *extras or (),
        replace=replace,
        scale=scale,
        columns=columns,
        encoding=encoding,
        unmended=unmended,
        refresh=refresh,
    )
    rows.notes.append(NEXT)
    return rows


@command()
def add(
    recommender: Recommender,
    sources: Annotated[
        list[str],
        typer.Argument(help="Tables of views, ratings, movies or credits, or their folder; or imdb."),
    ],
    scale: Annotated[
        float | None, typer.Option(help="The top of the rating scale, if not the load's.")
    ] = None,
    columns: Columns = None,
    encoding: Encoding = None,
    min_votes: Annotated[
        int | None, typer.Option(help="Add IMDb's films that have this many votes. Default: about 1,000.")
    ] = None,
    refresh: Refresh = False,
) -> Rows[Any]:
    """Add events and films to the data in use: all or nothing, and harmless to repeat."""
    return recommender.add(
        *sources, scale=scale, columns=columns, encoding=encoding, min_votes=min_votes, refresh=refresh
    )


@command()
def attach(
    recommender: Recommender,
    schema: Annotated[
        Path | None, typer.Option(help="A TOML file of the graph's names, if not those of Neo4j's example.")
    ] = None,
) -> Rows[Any]:
    """Use the graph that the Neo4j database already holds, in place."""
    rows = recommender.attach(schema)
    rows.notes += [] if rows[0].trained else [NEXT]
    return rows


@command()
def detach(recommender: Recommender) -> Rows[Any]:
    """Remove all that Reelgraph wrote to an attached graph's database."""
    return recommender.detach()


@command()
def train(
    recommender: Recommender,
    like_from: LikeFrom = None,
    seed: Seed = None,
    changes: Set = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Train on the workers of this Dask scheduler.")
    ] = None,
) -> Rows[Any]:
    """Fit every model, and write the weights to the graph. Settings last until they are changed."""
    return recommender.train(like_from=like_from, seed=seed, set=changes, cluster=cluster)


@command()
def status(recommender: Recommender) -> Rows[Any]:
    """Show the store, its data, and whether that is trained."""
    return recommender.status()
