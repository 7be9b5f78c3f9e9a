"""Who may talk to the server: this machine, with the token, from the server's own pages."""

from __future__ import annotations

import secrets
from urllib.parse import urlencode

from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"


class Guard:
    """Stands before every request and websocket.

    The token leads to pages whose paths all begin with it. A cookie would be sent to every other port of this machine.
    """

    def __init__(self, app: ASGIApp, port: int) -> None:
        self.app = app
        self.token = secrets.token_hex(16)
        self.ticket: str | None = secrets.token_hex(16)
        """Stands for the token once. It is for starting a browser, whose command line other users can read."""
        self._hosts = [f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")]
        sockets = " ".join(f"ws://{host}" for host in self._hosts)
        self._headers = {
            # Vue compiles its templates in the browser, which takes `unsafe-eval`.
            "Content-Security-Policy": "default-src 'self' data:; style-src 'self' 'unsafe-inline'; "
            f"script-src 'self' 'unsafe-inline' 'unsafe-eval'; connect-src 'self' blob: {sockets}; "
            "frame-ancestors 'none'; form-action 'none'; base-uri 'none'; object-src 'none'",
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
        }

    def address(self, token: str | None, **query: str) -> str:
        return f"http://{self._hosts[0]}/?{urlencode({'token': token, **query})}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        app = self.app if scope["type"] == "lifespan" else self._app_for(scope)
        await app(scope, receive, send_with_headers)

    def _app_for(self, scope: Scope) -> ASGIApp:
        headers, is_socket = Headers(scope=scope), scope["type"] == "websocket"
        hosts, origins = headers.getlist("host"), headers.getlist("origin")
        if len(hosts) != 1 or hosts[0] not in self._hosts:
            return _refusal(is_socket, "The workbench answers only to its own address.")
        if (origins or is_socket) and origins != [f"http://{hosts[0]}"]:
            return _refusal(is_socket, "The workbench answers only to its own pages.")
        if _matches(scope["path"].removeprefix("/").partition("/")[0], self.token):
            return self.app
        query = dict(QueryParams(scope["query_string"]))
        if scope["path"] == "/" and not is_socket and self._admits(query.pop("token", "")):
            return RedirectResponse(f"/{self.token}/?{urlencode(query)}".rstrip("?"), 303)
        return _refusal(is_socket, "Open the address that `solve web` printed, with its token.")

    def _admits(self, given: str) -> bool:
        if self.ticket and _matches(given, self.ticket):
            self.ticket = None
            return True
        return _matches(given, self.token)


def _matches(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _refusal(is_socket: bool, reason: str) -> ASGIApp:
    async def close(scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "websocket.close", "code": 1008})

    return close if is_socket else PlainTextResponse(reason, 403)
