"""The guards of the server, tried without a browser."""

import asyncio
import sys

import pytest

from solvers.cli.app import run

psutil = pytest.importorskip("psutil")
pytest.importorskip("nicegui")

from solvers.web.guard import Guard  # noqa: E402
from solvers.web.messages import Failure, options_for  # noqa: E402
from solvers.web.workers import Worker  # noqa: E402

SOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport="
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec_WebSocket_Version": "13",
    "Sec_WebSocket_Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
}


def test_it_listens_only_on_loopback(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [tuple(each.laddr) for each in sockets if each.status == "LISTEN"] == [("127.0.0.1", server.port)]


def test_every_path_needs_the_token(server):
    entry = server.get(f"/?token={server.token}&example=nim")
    assert (entry.status, entry.headers["Location"]) == (303, f"/{server.token}/?example=nim")
    assert "Set-Cookie" not in entry.headers
    page = server.get(entry.headers["Location"])
    assert (page.status, page.headers["Referrer-Policy"]) == (200, "no-referrer")
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    wrong = server.token[:-1]
    for path in ("/", "/?token=", f"/?token={wrong}", f"/{wrong}/", "/?token=%C3%A9", "/docs", SOCKET + "polling"):
        assert server.get(path).status == 403, path


def test_the_browsers_ticket_works_once():
    from starlette.responses import RedirectResponse

    guard = Guard(None, 1234)
    scope = {"type": "http", "path": "/", "headers": [(b"host", b"127.0.0.1:1234")]}
    scope["query_string"] = f"token={guard.ticket}".encode()
    assert [isinstance(guard._app_for(scope), RedirectResponse) for _ in range(2)] == [True, False]


def test_host_and_origin_must_be_its_own(server):
    path, port = f"/{server.token}/", server.port
    assert server.get(path, Host=f"localhost:{port}", Origin=f"http://localhost:{port}").status == 200
    for host in (f"rebound.invalid:{port}", "127.0.0.1", f"127.0.0.1:{port}.invalid"):
        assert server.get(path, Host=host).status == 403, host
    for origin in ("http://other.invalid", "null", f"http://127.0.0.1:{port + 1}"):
        assert server.get(path, Origin=origin).status == 403, origin


def test_the_websocket_has_the_same_guards(server):
    path, own = f"/{server.token}{SOCKET}websocket", f"http://127.0.0.1:{server.port}"
    assert server.get(path, Origin=own, **UPGRADE).status == 101
    assert server.get(f"{SOCKET}websocket", Origin=own, **UPGRADE).status == 403
    assert server.get(path, **UPGRADE).status == 403
    assert server.get(path, Origin="http://other.invalid", **UPGRADE).status == 403
    assert server.get(path, Host="other.invalid", Origin="http://other.invalid", **UPGRADE).status == 403


def test_no_field_names_a_file_or_an_address():
    assert {"near", "checkpoint", "cluster"}.isdisjoint(options_for("constraints"))
    assert {"time_limit", "gap", "trace"} <= set(options_for("constraints"))


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot be suspended by a signal")
def test_a_worker_that_does_not_heed_a_stop_is_ended(tmp_path, monkeypatch):
    async def stop_a_frozen_one():
        worker = Worker(tmp_path)
        asked = asyncio.create_task(worker.ask("describe", draft={}))
        while not worker._process:
            await asyncio.sleep(0)
        psutil.Process(worker._process.pid).suspend()
        worker.stop()
        with pytest.raises(Failure, match="stopped"):
            await asked
        return await worker._process.wait()

    monkeypatch.setattr("solvers.web.workers._GRACE_SECONDS", 0.01)
    assert asyncio.run(stop_a_frozen_one()) < 0


def test_a_busy_port_and_a_missing_spec_are_named(server, capsys, tmp_path):
    assert run(["web", str(tmp_path), "--port", str(server.port)]) == 2
    assert f"cannot listen on port {server.port}" in capsys.readouterr().err
    assert run(["web", str(tmp_path / "none.yaml")]) == 2
    assert "neither a file nor a bundled spec" in capsys.readouterr().err


def test_without_the_extra_it_says_how_to_install_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "nicegui", None)
    assert run(["web"]) == 2
    assert 'pip install ".[web]"' in capsys.readouterr().err
