"""Recent lists, kept for as long as the model and the users' ratings stay as they were."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Coroutine, Hashable
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute

from recommender.store.protocol import Store
from recommender.web.schemas import MAX_GROUP

KEPT = 10_000  # answers; with LARGEST, that bounds the memory at 160 MB
LARGEST = 16_000  # bytes of an answer and its query

Handler = Callable[[Request], Coroutine[Any, Any, Response]]


def remembering(store: Store) -> type[APIRoute]:
    """A kind of route that answers a repeated query without parsing or scoring it again."""
    answers: OrderedDict[Hashable, bytes] = OrderedDict()

    class Remembering(APIRoute):
        def get_route_handler(self) -> Handler:
            answer = super().get_route_handler()

            async def remembered(request: Request) -> Response:
                query, users = request.scope["query_string"], request.query_params.getlist("user")[:MAX_GROUP]
                version = store.version(users)
                key = query, version
                if body := answers.get(key):
                    answers.move_to_end(key)
                    return Response(body, media_type="application/json")
                response = await answer(request)
                # Another process may have rated meanwhile, and then the answer is not this version's.
                small = len(query) + len(response.body) <= LARGEST
                if small and version is not None and store.version(users) == version:
                    answers[key] = bytes(response.body)
                    if len(answers) > KEPT:
                        answers.popitem(last=False)
                return response

            return remembered

    return Remembering
