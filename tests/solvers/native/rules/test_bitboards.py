"""Conditions that are compiled to bitboards mean what the interpreter says."""

import os

import pytest

import modeling
import solvers
from solvers.core.primitives import Random
from solvers.native.rules import masks, native_game
from solvers.native.rules.entries import lowered
from tests.solvers.native.rules.agreement import walk
from tests.solvers.native.rules.boards import board_game

pytestmark = pytest.mark.filterwarnings("ignore::modeling.SpecWarning")


@pytest.mark.parametrize("seed", range(int(os.environ.get("QUEENSIDE_RULE_SETS", "6"))))
def test_agrees_on_generated_boards(seed):
    walk(modeling.loads(board_game(seed)), seed, moves=150)


@pytest.mark.parametrize("name", ["tictactoe", "othello", "checkers", "breakthrough", "clobber", "quoridor"])
def test_a_counted_random_move_is_the_one_that_a_list_gives(name):
    model = modeling.load(name)
    assert any(rule.ways for rule in lowered(model)._rules.values())
    check_draws(model)


def test_so_it_is_on_a_processor_that_cannot_deposit_bits(monkeypatch):
    monkeypatch.setattr(masks, "deposits_quickly", lambda: False)
    check_draws(modeling.load("clobber", {"rows": 7, "columns": 3}))
    check_draws(modeling.load("tictactoe", {"rows": 2, "columns": 9}))


def check_draws(model):
    machine = native_game(model, 3)
    for seed in range(12):
        if moves := machine.moves(0):
            machine.play(0, Random(seed).below(moves), 1)
            assert machine.play_random(0, 2, Random(seed))
            assert machine.read(2) == machine.read(1)
            machine.copy(2, 0)


def test_a_trial_move_still_meets_a_fault_in_what_ensure_does_not_read():
    walk(
        modeling.loads("""
kind: game
players: [p, q]
state: {n: {domain: 0..3, start: 0}, other: {domain: 0..9, start: 2}}
moves: {go: {for: "k in (0, 1)", do: "n = k\\nother = 4 // k", ensure: n == 1, label: "{k}"}}
end: [{when: stuck, winner: draw}]
"""),
        moves=2,
    )


@pytest.mark.parametrize(
    ("name", "params", "depth", "count"),
    [  # OpenSpiel's counts
        ("breakthrough", {}, 5, 6_182_818),
        ("breakthrough", {"rows": 4, "columns": 3}, 8, 228_252),
        ("clobber", {}, 4, 2_630_382),
        ("clobber", {"rows": 3, "columns": 4}, 7, 180_230),
        ("quoridor", {}, 3, 2_062_264),
        ("quoridor", {"size": 3, "walls": 2}, 7, 46_130),
    ],
)
def test_the_bundled_games_count_as_openspiel_does(name, params, depth, count):
    assert solvers.perft(modeling.load(name, params), depth).count == count
