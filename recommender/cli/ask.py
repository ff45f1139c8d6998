"""Commands that answer from the trained models."""

from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

import typer

from loader.core.messages import Option
from recommender import Recommender, Rows, Stream, UsageError
from recommender.answers.query import OF_PAGES, OPTIONS, Form, Spec
from recommender.cli.app import command

USER_HELP = "A person's name, or a loaded user's id."
MOVIE_HELP = "A title, with or without its year, or id:47, or an IMDb id."

User = Annotated[str, typer.Argument(help=USER_HELP)]
Count = Annotated[int, typer.Option("-n", min=1, help="How many rows.")]


TYPES: dict[Form, Any] = {
    Form.COUNT: int,
    Form.OFFSET: int,
    Form.SHARE: float,
    Form.FLAG: bool,
    Form.TEXT: str | None,
    Form.MODEL: str,
    Form.NAMES: list[str] | None,
    Form.MOVIES: list[str] | None,
    Form.WATCHLIST: Path | None,
}


def _flag(name: str, spec: Spec) -> Parameter:
    many = spec.default == ()
    spellings = [] if spec.default is True else [Option(name).in_shell()]
    option = typer.Option(*spellings, help=f"{spec.help} May be repeated." if many else spec.help)
    annotation: Any = Annotated[TYPES[spec.form], option]
    return Parameter(
        name, Parameter.KEYWORD_ONLY, default=None if many else spec.default, annotation=annotation
    )


@command(options=[_flag(name, spec) for name, spec in OPTIONS.items()])
def recommend(
    recommender: Recommender,
    users: Annotated[list[str] | None, typer.Argument(help=f"{USER_HELP} Several are a group.")] = None,
    everyone: Annotated[bool, typer.Option("--all", help="A list for every user.")] = False,
    **options: Any,
) -> Stream[Any]:
    """Recommend films, each with its reasons."""
    if everyone and users:
        raise UsageError("`--all` takes no user.")
    return recommender.recommend_all(**options) if everyone else recommender.recommend(users, **options)


@command(options=[_flag(name, spec) for name, spec in OPTIONS.items() if name not in OF_PAGES])
def why(
    recommender: Recommender,
    names: Annotated[list[str], typer.Argument(metavar="[USER] MOVIE", help=f"{USER_HELP} {MOVIE_HELP}")],
    **options: Any,
) -> Rows[Any]:
    """Show a film's rank in a user's list, and what raises and lowers it."""
    if len(names) > 2 or (len(names) < 2 and not options["like"]):
        raise UsageError("Give a user and a movie. Put a title of several words in quotes.")
    return recommender.why(names[0] if len(names) > 1 else None, names[-1], **options)


@command()
def similar(
    recommender: Recommender,
    movie: Annotated[str, typer.Argument(help=MOVIE_HELP)],
    n: Count = 10,
    where: Annotated[list[str] | None, typer.Option(help=OPTIONS["where"].help)] = None,
) -> Rows[Any]:
    """List the films most like one."""
    return recommender.similar(movie, n=n, where=where)


@command()
def search(
    recommender: Recommender,
    words: Annotated[list[str], typer.Argument(help="Part of a title, a name or a tag.")],
    n: Count = 10,
    kind: Annotated[str, typer.Option(help="What the rows are: film, person, tag or country.")] = "film",
) -> Rows[Any]:
    """Find films by title, person or tag."""
    return recommender.search(" ".join(words), n=n, kind=kind)


@command()
def predict(
    recommender: Recommender,
    user: Annotated[str | None, typer.Argument(help=USER_HELP)] = None,
    movie: Annotated[str | None, typer.Argument(help=MOVIE_HELP)] = None,
    pairs: Annotated[Path | None, typer.Option(help="A table of users and movies to predict.")] = None,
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
