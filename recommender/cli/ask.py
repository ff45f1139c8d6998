"""Commands that answer from the trained models."""

from typing import Annotated, Any

import typer

from recommender import Recommender, Rows
from recommender.cli.app import command

User = Annotated[str, typer.Argument(help="A loaded user's id.")]
Count = Annotated[int, typer.Option("-n", min=1, help="How many rows.")]


@command()
def recommend(
    recommender: Recommender,
    user: Annotated[str | None, typer.Argument(help="A loaded user's id.")] = None,
    like: Annotated[list[str] | None, typer.Option(help="A film that you like.")] = None,
    n: Count = 10,
    model: Annotated[str, typer.Option(help="rule or popular.")] = "rule",
) -> Rows[Any]:
    """Recommend films, each with its reasons."""
    return recommender.recommend(user, like=like or (), n=n, model=model)


@command()
def taste(recommender: Recommender, user: User, n: Count = 5) -> Rows[Any]:
    """Show a user's favourite directors, actors and genres."""
    return recommender.taste(user, n=n)
