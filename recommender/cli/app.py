"""What all commands share: `--home`, `--format`, and failures as one line and an exit code."""

import errno
import inspect
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from loader.core.messages import Message
from recommender import Recommender, ReelgraphError, Stream, UsageError
from recommender.cli.output import Format, given_home, note, show
from recommender.services.home import default_home

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

Home = Annotated[
    Path | None, typer.Option(help="The data folder. Default: REELGRAPH_HOME, else the platform's.")
]
FormatOption = Annotated[Format | None, typer.Option("--format", help="How to print the results.")]

app = typer.Typer(
    help="A movie recommender on a Neo4j graph that says why it recommends each film.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # a pretty traceback can show local variables, such as a password
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"reelgraph {version('reelgraph')}")
        raise typer.Exit


Version = Annotated[
    bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
]


@app.callback()
def _before_any_command(context: typer.Context, home: Home = None, version: Version = False) -> None:
    context.obj = home
    context.with_resource(_one_line_failures())


def home_of(context: typer.Context, home: Path | None) -> Path:
    """`--home` may stand before or after the command's name."""
    given_home.set(home or context.obj)
    chosen: Path = home or context.obj or default_home()
    return chosen.expanduser()


def command(
    name: str | None = None,
    piped: Format = Format.table,
    shown: Format = Format.table,
    options: Sequence[inspect.Parameter] = (),
) -> Callable[[Callable[..., Stream[Any]]], None]:
    """Register a function from a `Recommender` and its own options to rows, adding the shared options.

    The default format is `shown` on a terminal, and otherwise `piped`. `options` go to its `**options`.
    """

    def register(function: Callable[..., Stream[Any]]) -> None:
        def run(*, context: typer.Context, form: FormatOption = None, home: Home = None, **own: Any) -> None:
            with Recommender(home_of(context, home)) as recommender:
                show(function(recommender, **own), form or (shown if sys.stdout.isatty() else piped))

        _, *named = inspect.signature(function).parameters.values()
        own = [*(each for each in named if each.kind is not each.VAR_KEYWORD), *options]
        shared = list(inspect.signature(run).parameters.values())[:-1]
        wraps(function)(run)
        run.__dict__["__signature__"] = inspect.Signature(own + shared)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in own + shared}
        app.command(name or function.__name__)(run)

    return register


@contextmanager
def _one_line_failures() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ReelgraphError, OSError) as error:
        note(Message("Error: ", _explained(error)))
        raise typer.Exit(2 if isinstance(error, UsageError) else 1) from None


def _explained(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return f"{os.strerror(error.errno)}. Make room on the disk, and run this again."
    return error.message if isinstance(error, ReelgraphError) else str(error)
