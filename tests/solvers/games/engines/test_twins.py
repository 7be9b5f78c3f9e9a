import json
import os
import subprocess
import sys
from itertools import product

import pytest

import modeling
from solvers import solve
from tests.solvers.games.sample_games import WHEEL


@pytest.mark.parametrize("backend", ["alphabeta", "mcts:simulations=150", "retrograde"])
def test_plain_native_and_cached_engines_agree(backend):
    plain = solve(modeling.load("tictactoe"), backend, moves="a1").to_json()
    command = [sys.executable, "-m", "solvers.cli", "tictactoe", "--backend", backend, "--moves", "a1", "--json"]
    runs = [subprocess.check_output(command, env=os.environ | {"QUEENSIDE_KERNELS": "native"}) for _ in range(2)]
    answers = [plain, *map(json.loads, runs)]
    for answer in answers:
        del answer["stats"]["seconds"], answer["stats"]["compile_seconds"]
    assert answers[0] == answers[1] == answers[2]


PRUNING = ["minimax", "alphabeta", "alphabeta:textbook"]
ANY_GAME = ["expectiminimax", "mcts:simulations=150", "retrograde", "rollout:rollouts=3,horizon=6"]


@pytest.mark.parametrize(
    ("backend", "has_chance"), [*product([*PRUNING, *ANY_GAME], [False]), *product(ANY_GAME, [True])]
)
def test_the_twins_agree_on_repetition_and_chance(monkeypatch, backend, has_chance):
    game, answers = modeling.loads(WHEEL if has_chance else WHEEL.partition("chance:")[0]), []
    depth = None if backend.startswith(("mcts", "retrograde", "rollout")) else 6
    for twin in ("plain", "native"):
        monkeypatch.setenv("QUEENSIDE_KERNELS", twin)
        answers.append(answer := solve(game, backend, moves=["turn 1"], depth=depth).to_json())
        del answer["stats"]["seconds"], answer["stats"]["compile_seconds"]
    assert answers[0] == answers[1]
    assert answers[0]["move"]


def test_minimax_visits_the_whole_tree(monkeypatch):
    monkeypatch.delenv("QUEENSIDE_KERNELS")
    assert solve(modeling.load("tictactoe"), "minimax").stats["nodes"] == 549_946
