"""Who may call, and how much they may send. Any site that is open in a browser can reach loopback."""

import hmac
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = ("127.0.0.1", "localhost", "::1")
MAX_UPLOAD = 25 * 10**6  # bytes; the Letterboxd export of a lifetime is about one million
MAX_BODY = 10**5  # of any other request
UPLOADS = ("/api/import", "/api/add", "/api/add/file", "/api/undo")
PUBLIC = ("/api/docs", "/api/openapi.json")

HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
API_HEADERS = [*HEADERS, (b"cache-control", b"no-store")]
PAGE_HEADERS = [
    *HEADERS,
    (b"cache-control", b"no-cache"),
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'",
    ),
]


class Guard:
    """Without a token, only loopback's own names are served: any other Host is DNS rebinding."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._authorization = f"Bearer {token}".encode() if token else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        path, headers = scope["path"], Headers(scope=scope)
        api, limit, size = path.startswith("/api/"), MAX_UPLOAD if path in UPLOADS else MAX_BODY, 0
        too_large = HTTPException(413, f"The request is over the limit of {limit / 1e6:g} MB.")

        async def limited() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > limit:  # sent in chunks, with no length declared
                raise too_large
            return message

        async def hardened(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *(API_HEADERS if api else PAGE_HEADERS)]
            await send(message)

        refusal = self._refusal(headers, private=api and path not in PUBLIC)
        if refusal := refusal or (too_large if int(headers.get("content-length", 0)) > limit else None):
            response = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            return await response(scope, receive, hardened)
        return await self._app(scope, limited, hardened)

    def _refusal(self, headers: Headers, private: bool) -> HTTPException | None:
        host = headers.get("host", "").lower()
        if not self._authorization and _name_in(host) not in LOOPBACK:
            return HTTPException(403, "Without a token, this server answers only to localhost and 127.0.0.1.")
        if not private:
            return None
        own_origin = headers.get("origin", f"http://{host}").lower() in (f"http://{host}", f"https://{host}")
        if not own_origin or headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            return HTTPException(403, "Other sites may not call this API.")
        given = headers.get("authorization", "").encode("latin-1")
        if self._authorization and not hmac.compare_digest(given, self._authorization):
            return HTTPException(
                401, "Send the token as `Authorization: Bearer TOKEN`.", {"WWW-Authenticate": "Bearer"}
            )
        return None


def _name_in(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
