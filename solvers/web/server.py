"""Listening on the loopback interface, until Ctrl-C."""

from __future__ import annotations

import asyncio
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from nicegui import app, ui

from modeling.errors import SpecError
from modeling.spec.bundled import find_spec, is_bundled
from modeling.spelling import option
from solvers.web.desks import Workbench
from solvers.web.folder import Folder, SpecFile
from solvers.web.guard import LOOPBACK, Guard
from solvers.web.screens.gallery import gallery
from solvers.web.screens.spec import SpecScreen
from solvers.web.screens.widgets import ACCENT, dress

USUAL_PORT = 8788
"""A browser keeps unsaved edits by port, so the same one is used whenever it is free."""


def serve(place: str, port: int | None, opens_browser: bool, on_ready: Callable[[str, Path], object]) -> None:
    """`place` is a folder or a spec. `on_ready` is given the address to open, and the folder."""
    folder, first = _opened(place)
    bench, query = Workbench(folder), first.query if first else {}
    with _listening(port) as listener:
        site = FastAPI(openapi_url=None)
        guard = Guard(site, listener.getsockname()[1])

        @ui.page("/", response_timeout=60)
        async def page(file: str = "", example: str = "") -> None:
            dress()
            await (SpecScreen(bench, SpecFile(file or example, not file)).open() if file or example else gallery(bench))

        def announce() -> None:
            on_ready(guard.address(guard.token, **query), folder.root)
            if opens_browser and _has_screen():
                address = guard.address(guard.ticket, **query)
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

        app.colors(primary=ACCENT)
        app.on_shutdown(bench.workers.close)
        ui.run_with(
            site,
            mount_path=f"/{guard.token}",
            title="Queenside",
            favicon="♛",
            language="en-US",
            tailwind=False,
            reconnect_timeout=20,
            binding_refresh_interval=None,
            gzip_middleware_factory=None,
        )
        config = uvicorn.Config(guard, log_level="warning", proxy_headers=False, timeout_graceful_shutdown=2)
        announce()
        asyncio.run(uvicorn.Server(config).serve([listener]))


def _opened(place: str) -> tuple[Folder, SpecFile | None]:
    if os.path.isdir(place):  # noqa: PTH112 (it never raises)
        return Folder(Path(place)), None
    path = find_spec(place)
    if is_bundled(path) and not os.path.exists(place):  # noqa: PTH110
        return Folder(Path()), SpecFile(path.stem, is_bundled=True)
    path = path.resolve()
    folder, file = Folder(path.parent), SpecFile(path.name)
    folder.read(file)
    return folder, file


def _listening(port: int | None) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(0)
        message = f"cannot listen on port {port}: {os.strerror(error.errno or 0).lower()}"
        raise SpecError(message, None, f"leave out {option('port')} to get a free one") from None


def _has_screen() -> bool:
    """Without one, a text browser would take over the terminal."""
    return sys.platform in ("win32", "darwin") or bool({"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys())
