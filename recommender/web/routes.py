"""The route for lists, which are asked for most."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import ValidationError

from recommender.answers.query import Form
from recommender.web.schemas import SPECS, RecommendQuery

LISTS = {name for name, spec in SPECS.items() if spec.form in (Form.NAMES, Form.MOVIES, Form.WATCHLIST)}


class RecommendRoute(APIRoute):
    """It reads only the parameters that are given. FastAPI looks for each, which takes as long as a list."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        async def handle(request: Request) -> Response:
            given = request.query_params
            try:
                query = RecommendQuery.model_validate(
                    {name: given.getlist(name) if name in LISTS else given[name] for name in given}
                )
            except ValidationError as error:
                raise RequestValidationError(
                    [{**each, "loc": ("query", *each["loc"])} for each in error.errors()]
                ) from None
            response: Response = await self.endpoint(query)
            return response

        return handle
