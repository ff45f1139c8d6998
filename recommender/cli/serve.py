"""The command that runs the web app."""

import os
import socket
import sys
from typing import Annotated

import typer

from recommender import Recommender, UnavailableError, UsageError
from recommender.cli.app import Home, app, home_of
from recommender.cli.output import note

SHORTEST_TOKEN = 16
# An answer gives up the GIL many times. Beside a long import, it waits this long for it each time.
SWITCH_SECONDS = 0.0002


@app.command()
def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    host: Annotated[str, typer.Option(help="Beyond loopback, REELGRAPH_TOKEN must be set.")] = "127.0.0.1",
    home: Home = None,
) -> None:
    """Run the web app, and the API under /api."""
    import uvicorn
    from threadpoolctl import threadpool_limits

    from recommender.web import create_app
    from recommender.web.guard import LOOPBACK

    token = os.environ.get("REELGRAPH_TOKEN")  # not an option: a command line is shown to every user
    if token and (len(token) < SHORTEST_TOKEN or not token.isascii()):
        raise UsageError(f"REELGRAPH_TOKEN needs {SHORTEST_TOKEN} or more ASCII characters.")
    if host not in LOOPBACK and not token:
        raise UsageError(f"Listening on {host} needs a token. Set REELGRAPH_TOKEN to a long random text.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise UnavailableError(
            f"Cannot listen on port {port}: {error.strerror}. Try another `--port`."
        ) from None

    threadpool_limits(1)  # an answer's products are too small to be worth sharing out
    sys.setswitchinterval(SWITCH_SECONDS)
    with listener, Recommender(home_of(context, home)) as recommender:
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        note(f"Reelgraph is at {address}, and its API's docs at {address}/api/docs. Ctrl+C stops it.")
        config = uvicorn.Config(
            create_app(recommender, token), log_level="warning", ws="none", proxy_headers=False
        )
        uvicorn.Server(config).run([listener])
