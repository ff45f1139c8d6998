"""The commands that measure the models, and show what they hold."""

from pathlib import Path
from typing import Annotated, Any

import typer

from recommender import Recommender, Rows, Stream, UsageError
from recommender.cli.app import command
from recommender.cli.data import Columns, Encoding, LikeFrom, Scale, Seed, Set
from recommender.cli.output import Format


@command()
def evaluate(
    recommender: Recommender,
    protocol: Annotated[
        str,
        typer.Argument(
            help="future, next, likes, new-user, taste, new-movie, recbole, holdout, ratings or genres."
        ),
    ],
    model: Annotated[list[str] | None, typer.Option(help="A model to test; may be repeated.")] = None,
    seed: Seed = 0,
    repeats: Annotated[int | None, typer.Option(help="How many splits to average.")] = None,
    like_from: LikeFrom = None,
    plot: Annotated[Path | None, typer.Option(help="Draw the protocol's figures in this file.")] = None,
    train_share: Annotated[float, typer.Option(help="For genres: the share of movies to learn from.")] = 0.8,
    traits: Annotated[
        str, typer.Option(help="For ratings: the numbers of traits to try, as in 0,1,2,4.")
    ] = "",
    cutoff: Annotated[
        int | None, typer.Option(help="The length of the lists: 10, or 30 for holdout.")
    ] = None,
    changes: Set = None,
    validation: Annotated[
        bool, typer.Option("--validation", help="Measure on rows that are never tested, to choose settings.")
    ] = False,
    train: Annotated[Path | None, typer.Option(help="A table of your own to train on.")] = None,
    test: Annotated[Path | None, typer.Option(help="A table of your own to test on.")] = None,
    scale: Scale = None,
    columns: Columns = None,
    encoding: Encoding = None,
    export: Annotated[
        Path | None, typer.Option(help="A new folder for each user's figures and the splits, as CSV.")
    ] = None,
) -> Rows[Any]:
    """Measure models beside tuned baselines, on the loaded data or your folds. Never changes the store."""
    counts = traits.replace(",", " ").split()
    if not all(map(str.isdecimal, counts)):
        raise UsageError("`--traits` lists whole numbers, as in 0,1,2,4.")
    return recommender.evaluate(
        protocol,
        models=model or (),
        seed=seed,
        repeats=repeats,
        like_from=like_from,
        plot=plot,
        train_share=train_share,
        traits=list(map(int, counts)),
        cutoff=cutoff,
        set=changes,
        validation=validation,
        train=train,
        test=test,
        scale=scale,
        columns=columns,
        encoding=encoding,
        export=export,
    )


@command(piped=Format.csv, shown=Format.csv)
def factors(
    recommender: Recommender,
    users: Annotated[
        bool, typer.Option("--users", help="The users' preferences, not the films' traits.")
    ] = False,
) -> Stream[Any]:
    """Print the trait model's factors."""
    return recommender.factors(users=users)


@command(piped=Format.csv, shown=Format.csv)
def edges(
    recommender: Recommender, model: Annotated[str, typer.Option(help="graph, next or rule.")] = "graph"
) -> Stream[Any]:
    """Print a model's weighted edges."""
    return recommender.edges(model=model)
