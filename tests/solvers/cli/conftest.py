import json
from typing import NamedTuple

import pytest

from solvers.cli.app import run


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def solve(capsys, tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(*words):
        status = run([str(word) for word in (words[0].split() if len(words) == 1 else words)])
        return Outcome(status, *capsys.readouterr())

    return command
