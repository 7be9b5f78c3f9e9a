import pytest

import modeling
from tests.solvers.cli.conftest import solve as solve

# Take one or two counters, and whoever takes the last wins: a multiple of three is lost for the mover.
PILE = """
kind: game
name: Pile
players: [ann, bob]
params: {modulus: 3}
state:
  left: {domain: 0..13, start: 13}
moves:
  take:
    for: k in (1, 2) if k <= left
    do: left -= k
    label: "{left}-{left - k}"
end:
  - when: left == 0
    winner: opponent
define:
  side: 1 if mover == ann else -1
features:
  remainder: "[side * (left % modulus == r) for r in range(3)]"
"""


@pytest.fixture(autouse=True)
def plain_kernels(monkeypatch, tmp_path):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pile.yaml").write_text(PILE)


@pytest.fixture
def pile():
    return modeling.load("pile.yaml")
