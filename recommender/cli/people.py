"""Commands for one user's record."""

from pathlib import Path
from typing import Annotated, Any

import typer

from recommender import Recommender, Rows
from recommender.cli.app import command
from recommender.cli.ask import MOVIE_HELP, USER_HELP
from recommender.cli.data import Columns, Encoding, Scale
from recommender.cli.output import Format

NAME_HELP = "Your name, which may not be a loaded user's id."

Name = Annotated[str, typer.Argument(help=USER_HELP)]
Movie = Annotated[str, typer.Argument(help=MOVIE_HELP)]


@command("import")
def import_ratings(
    recommender: Recommender,
    files: Annotated[
        list[Path], typer.Argument(help="Letterboxd, IMDb, MovieLens or Trakt exports, or tables.")
    ],
    user: Annotated[str, typer.Option(help=NAME_HELP)],
    scale: Scale = None,
    columns: Columns = None,
    encoding: Encoding = None,
    seen: Annotated[
        bool, typer.Option("--seen", help="Count a list's films as seen, as for IMDb's check-ins.")
    ] = False,
) -> Rows[Any]:
    """Add your ratings from an export. Importing twice changes nothing."""
    return recommender.import_ratings(files, user, scale=scale, columns=columns, encoding=encoding, seen=seen)


@command()
def rate(
    recommender: Recommender,
    user: Name,
    movie: Movie,
    stars: Annotated[float, typer.Argument(help="From 0.5 to 5.")],
) -> Rows[Any]:
    """Rate a film. The next list reflects it, with no training."""
    return recommender.rate(user, movie, stars)


@command()
def seen(recommender: Recommender, user: Name, movie: Movie) -> Rows[Any]:
    """Mark a film as seen, without rating it."""
    return recommender.seen(user, movie)


@command()
def unrate(recommender: Recommender, user: Name, movie: Movie) -> Rows[Any]:
    """Remove a film that you rated or saw."""
    return recommender.unrate(user, movie)


@command()
def match(
    recommender: Recommender,
    user: Name,
    row: Annotated[str, typer.Argument(help="The title as your file has it, or its key in `record`.")],
    movie: Annotated[str, typer.Argument(help="The film that it means, or none.")],
) -> Rows[Any]:
    """Confirm or correct which film an imported row means."""
    return recommender.match(user, row, movie)


@command()
def record(
    recommender: Recommender,
    user: Name,
    words: Annotated[list[str] | None, typer.Argument(help="Only the rows that fit these.")] = None,
) -> Rows[Any]:
    """List your rows, each with the film that it was matched to and any doubt."""
    return recommender.record(user, " ".join(words or ()))


@command(piped=Format.csv)
def export(recommender: Recommender, user: Name) -> Rows[Any]:
    """Print all your films, matched or not. What goes to a file imports again without loss."""
    return recommender.export(user)


@command()
def rename(
    recommender: Recommender, user: Name, name: Annotated[str, typer.Argument(help=NAME_HELP)]
) -> Rows[Any]:
    """Give a person another name. They keep their ratings."""
    return recommender.rename(user, name)


@command()
def forget(recommender: Recommender, user: Name) -> Rows[Any]:
    """Delete a user, with all their ratings and views."""
    return recommender.forget(user)
