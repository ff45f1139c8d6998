"""The API, its docs and the page as one application, with failures as status codes."""

import os
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Security
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from recommender import NotFoundError, NotReadyError, Recommender, ReelgraphError, UnavailableError
from recommender.services.home import default_home
from recommender.web.api import router_for
from recommender.web.guard import Guard
from recommender.web.wording import Wording

STATIC = Path(__file__).parent / "static"
STATUS = {NotFoundError: 404, NotReadyError: 409, UnavailableError: 503, OSError: 503}


def create_app(recommender: Recommender, token: str | None = None) -> FastAPI:
    """With a `token`, the API asks for it. Without one, it answers only to loopback's names."""
    app = FastAPIOffline(
        title="Reelgraph",
        version=version("reelgraph"),
        docs_url="/api/docs",
        redoc_url=None,
        openapi_url="/api/openapi.json",
        swagger_ui_parameters={"validatorUrl": None},  # or the docs would call another host
    )
    is_default = recommender.home == default_home() and "REELGRAPH_HOME" not in os.environ
    wording = Wording(None if is_default else recommender.home.absolute())
    # The guard checks the token. This only gives the docs their Authorize button.
    declared = [Security(HTTPBearer(auto_error=False, description="REELGRAPH_TOKEN"))] if token else []
    app.include_router(router_for(recommender, wording), prefix="/api", dependencies=declared)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_middleware(Guard, token=token)

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    @app.exception_handler(OSError)
    @app.exception_handler(ReelgraphError)
    async def failed(_: Request, error: Exception) -> JSONResponse:
        status = next((code for kind, code in STATUS.items() if isinstance(error, kind)), 400)
        return JSONResponse(
            asdict(wording.problem(error)), status, {"Retry-After": "2"} if status == 503 else None
        )

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        causes = [f"{'.'.join(map(str, cause['loc']))}: {cause['msg']}" for cause in error.errors()[:5]]
        return JSONResponse({"detail": "; ".join(causes).encode(errors="replace").decode()}, 422)

    return app
