"""Commands that answer from the trained models."""

from pathlib import Path
from typing import Annotated, Any

import typer

from recommender import Recommender, Rows
from recommender.cli.app import command

MOVIE_HELP = "A title, with or without its year, or id:47, or an IMDb id."

User = Annotated[str, typer.Argument(help="A loaded user's id.")]
Count = Annotated[int, typer.Option("-n", min=1, help="How many rows.")]


@command()
def recommend(
    recommender: Recommender,
    user: Annotated[str | None, typer.Argument(help="A loaded user's id.")] = None,
    like: Annotated[list[str] | None, typer.Option(help="A film that you like.")] = None,
    n: Count = 10,
    model: Annotated[str, typer.Option(help="rule, traits or popular.")] = "rule",
) -> Rows[Any]:
    """Recommend films, each with its reasons."""
    return recommender.recommend(user, like=like or (), n=n, model=model)


@command()
def predict(
    recommender: Recommender,
    user: Annotated[str | None, typer.Argument(help="A loaded user's id.")] = None,
    movie: Annotated[str | None, typer.Argument(help=MOVIE_HELP)] = None,
    pairs: Annotated[Path | None, typer.Option(help="A table of userId and movieId to predict.")] = None,
) -> Rows[Any]:
    """Predict a user's stars for a film, with an 80% range and the probability of a like."""
    return recommender.predict(user, movie, pairs=pairs)


@command()
def taste(recommender: Recommender, user: User, n: Count = 5) -> Rows[Any]:
    """Show a user's favourite directors, actors and genres, and place on each trait."""
    return recommender.taste(user, n=n)


@command()
def genres(
    recommender: Recommender,
    movie: Annotated[str | None, typer.Argument(help=MOVIE_HELP)] = None,
    unlabeled: Annotated[bool, typer.Option("--unlabeled", help="The movies that list no genre.")] = False,
    surprising: Annotated[
        bool, typer.Option("--surprising", help="Well-rated films that the audience sees differently.")
    ] = False,
    model: Annotated[str, typer.Option(help="ridge or bernoulli.")] = "ridge",
    n: Annotated[int | None, typer.Option("-n", min=1, help="At most this many rows.")] = None,
) -> Rows[Any]:
    """Show listed genres beside those that the audience sees."""
    return recommender.genres(movie, unlabeled=unlabeled, surprising=surprising, model=model, n=n)
