"""What does not compile still runs, and the result says why it was slow."""

from pathlib import Path

import pytest

import modeling
import solvers
from solvers.constraint.masks import vector
from solvers.native import kernels, objects, twins
from solvers.native.kernels import KernelError

DOUBLING = """
kind: game
players: [p, q]
state: {n: {domain: 0..40, start: 3}}
define:
  ways: |
    found = [1]
    for i in range(n):
      found = concat(found, found)
    return found
moves:
  take: {for: k in range(len(ways)) if k < 2, do: "n = max(n - k - 1, 0)", label: "take{k}"}
end: [{when: n == 0, winner: opponent}]
"""


@pytest.fixture(autouse=True)
def _by_default(monkeypatch):
    monkeypatch.delenv("QUEENSIDE_KERNELS", raising=False)


def broken(*_):
    raise KernelError("Traceback:\n" + "  a frame\n" * 100 + "AttributeError: no such name\n")


@pytest.mark.parametrize(
    "command",
    [
        "game.yaml",
        "perft game.yaml --depth 2 --workers 2",
        "bench game.yaml --playouts 4",
        "match game.yaml random alphabeta:depth=2 --games 2",
        "verify game.yaml --agent alphabeta",
        "tabulate game.yaml",
    ],
)
def test_every_command_names_the_line_that_did_not_compile(solve, command):
    Path("game.yaml").write_text(DOUBLING)
    note = solve(f"{command} --json").json["note"]
    assert note.count("the rules ran in the interpreter, since") == 1 and "(line 9 of game.yaml)" in note
    assert " ".join(solve(command).out.split()).count("(line 9 of game.yaml)") == 1


def test_an_engine_that_does_not_compile_runs_plainly(solve, monkeypatch):
    monkeypatch.setattr(twins, "_histories", {})
    monkeypatch.setattr(kernels.cache, "read", lambda key: None)
    monkeypatch.setattr(kernels, "_start_compiler", broken)
    result = solve("bench tictactoe --playouts 50 --json").json
    assert result["playouts"] == 50 and result["note"].endswith("did not compile (AttributeError: no such name)")
    monkeypatch.setenv("QUEENSIDE_KERNELS", "native")
    with pytest.raises(KernelError):
        solvers.solve(modeling.load("tictactoe"), "alphabeta")


def test_rules_and_masks_run_plainly_if_llvm_fails(monkeypatch):
    def load(*_):
        raise RuntimeError("no such target")

    monkeypatch.setattr(objects, "load", load)
    monkeypatch.setattr(vector, "_compiled", {})
    monkeypatch.setattr("solvers.constraint.masks.search._PATIENCE_BYTES", 0)
    game = solvers.solve(modeling.load("tictactoe"), "alphabeta", moves="b2 a1 c3 a3 a2", time_limit=60)
    assert game.value == 0 and "the compiler failed (no such target)" in game.note
    queens = solvers.solve(modeling.load("queens8"), count=True)
    assert queens.count == 92 and "did not compile (no such target)" in queens.note
