import json
import os
import subprocess
import sys

import pytest

import modeling
from solvers import solve


@pytest.mark.parametrize("backend", ["alphabeta", "mcts:simulations=150", "retrograde"])
def test_plain_native_and_cached_engines_agree(backend):
    plain = solve(modeling.load("tictactoe"), backend, moves="a1").to_json()
    command = [sys.executable, "-m", "solvers.cli", "tictactoe", "--backend", backend, "--moves", "a1", "--json"]
    runs = [subprocess.check_output(command, env=os.environ | {"QUEENSIDE_KERNELS": "native"}) for _ in range(2)]
    answers = [plain, *map(json.loads, runs)]
    for answer in answers:
        del answer["stats"]["seconds"], answer["stats"]["compile_seconds"]
    assert answers[0] == answers[1] == answers[2]


def test_minimax_visits_the_whole_tree(monkeypatch):
    monkeypatch.delenv("QUEENSIDE_KERNELS")
    assert solve(modeling.load("tictactoe"), "minimax").stats["nodes"] == 549_946
