from itertools import product

import pytest

import modeling
from modeling.errors import SpecError
from solvers import match
from solvers.games.analysis import autopilot, referee
from solvers.games.engines import progress
from solvers.games.engines.mcts import engine
from tests.solvers.games.analysis.test_matches import RING
from tests.solvers.games.engines.test_many_players import COINS, HEAP

FEW, MORE = "mcts:simulations=2", "mcts:simulations=12,exploration=0.5"
MATCHES = {
    "winners": (lambda: modeling.load("tictactoe"), [FEW, MORE], 2),
    "chance": (lambda: modeling.load("pig", {"target": 6}), [FEW, "random"], 1),
    "three": (lambda: modeling.loads(HEAP, {"size": 9}), [MORE, "random", FEW], 0),
    "values": (lambda: modeling.loads(COINS), [MORE, FEW, "random"], 0),
    "circles": (lambda: modeling.loads(RING.replace("winner: mover", "value: at / 3")), [FEW, "random"], 0),
}


@pytest.fixture
def flown(monkeypatch):
    """The games that the autopilot has played. It takes over after the first, compiled or not."""
    games, play = [], autopilot.Autopilot.play
    monkeypatch.setattr(referee, "PATIENCE", 1)
    for module in (engine, progress):
        monkeypatch.setattr(module, "NODES", 100)
    monkeypatch.setattr(autopilot.Autopilot, "_is_compiled", lambda self: True)
    monkeypatch.setattr(autopilot.Autopilot, "play", lambda *given: games.append(play(*given)) or games[-1])
    return games


@pytest.mark.parametrize(("name", "twin"), [*product(MATCHES, ["plain"]), ("values", "native")])
def test_its_games_are_the_referees(monkeypatch, flown, name, twin):
    monkeypatch.setenv("QUEENSIDE_KERNELS", twin)
    game, agents, openings = MATCHES[name]
    quick = match(game(), agents, games=8, openings=openings).games
    assert all(flown) == (name != "circles")
    assert len(flown) == 7
    monkeypatch.setattr(autopilot.Autopilot, "of", lambda *_: None)
    slow = match(game(), agents, games=8, openings=openings).games
    assert [vars(each) | {"opening": None} for each in quick] == [vars(each) | {"opening": None} for each in slow]


def test_a_fault_is_left_to_the_referee_who_knows_the_moves_to_it(flown):
    rare = modeling.loads(HEAP.replace("last = mover", "last = mover if left != 8 or mover != c else k"), {"size": 11})
    with pytest.raises(SpecError, match=r"after the moves: take \d, take \d"):
        match(rare, ["random"] * 3, games=100, seed=1)
    assert flown[-1] is None
