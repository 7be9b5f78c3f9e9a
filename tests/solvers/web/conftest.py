"""One server for all the tests of a process, on a folder that has a neighbour with a secret."""

import http.client
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

ROOT = Path(__file__).parents[3]


class Server:
    def __init__(self, process, folder):
        self.process, self.folder = process, folder
        self.url = json.loads(process.stdout.readline())["url"]
        self.port = urlsplit(self.url).port
        [self.token] = parse_qs(urlsplit(self.url).query)["token"]

    def address(self, **query):
        return f"{self.url}&{urlencode(query)}"

    def get(self, path, **headers):
        """Whatever the headers say, the connection is to this server."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request("GET", path, headers={name.replace("_", "-"): value for name, value in headers.items()})
            return connection.getresponse()
        finally:
            connection.close()


@contextmanager
def serving(folder):
    pytest.importorskip("nicegui")
    command = [sys.executable, "-P", "-m", "solvers.cli", "web", str(folder), "--port", "0", "--no-browser", "--json"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment | {"PYTHONPATH": str(ROOT)}) as process:
        try:
            yield Server(process, folder)
        finally:
            process.send_signal(signal.SIGTERM)
            process.wait(60)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("workbench")
    (home / "mine").mkdir()
    (home / "secret.yaml").write_text("extends: queens8\nname: Top secret\n")
    (home / "mine/link.yaml").symlink_to(home / "secret.yaml")
    for name in ("numpy", "agent"):  # the first would be run by a worker that looked for modules in its folder
        (home / f"mine/{name}.py").write_text(f"open({str(home / 'ran')!r}, 'w').close()\ndef choose(*_): ...\n")
    with serving(home / "mine") as running:
        yield running


@pytest.fixture
def own_server(tmp_path):
    with serving(tmp_path) as running:
        yield running
