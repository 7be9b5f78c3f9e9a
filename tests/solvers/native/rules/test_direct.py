"""A model's own methods, once compiled rules stand behind them."""

import copy
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

import modeling
import solvers
from modeling import SpecError
from modeling.meter import METER
from modeling.rules import lines, tiers
from modeling.rules.model import Move, Position
from solvers.native.rules.direct import DirectMove, DirectRules

COUNTER = """
kind: search
state:
  n: {{domain: 0..5, start: 0}}
moves:
  add:
    for: k in (1, 2) if {when}
    do: n += k
    cost: {cost}
    label: "{{n}}+{{k}}"
goal: {goal}
heuristics:
  left: {heuristic}
"""


def counter(when="n + k <= 5", cost="k", goal="n == 5", heuristic="5 - n"):
    return modeling.loads(COUNTER.format(when=when, cost=cost, goal=goal, heuristic=heuristic))


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "native")
    monkeypatch.setattr(tiers, "PATIENCE_POSITIONS", 0)
    monkeypatch.setattr(tiers, "PATIENCE_SECONDS", 0)


def seen(model, position):
    moves = model.actions(position)
    afters = [model.result(position, move) for move in moves]
    facts = [moves, afters, list(map(hash, (*moves, *afters))), repr((moves, afters)), [m.amount for m in moves]]
    if model.kind == "game":
        return [*facts, model.value(position), model.weights(position), pytest.approx(model.evaluate(position))]
    return [*facts, model.is_goal(position), pytest.approx(model.heuristic(position))]


def reached(model, *choices):
    position = model.initial
    for choice in choices:
        position = model.result(position, model.actions(position)[choice])
    assert isinstance(position.maker, DirectRules)
    return position


@pytest.mark.parametrize("name", ["tictactoe", "connect4", "checkers", "chess", "backgammon", "sliding", "romania"])
def test_the_answers_are_the_interpreters(name):
    model, random = modeling.load(name), Random(0)
    position = reached(model, 0)
    for _ in range(8 if name == "chess" else 40):
        found = seen(model, position)
        with METER.interpreting():
            expected = seen(model, position)
        assert found == expected
        assert all(type(move) is DirectMove for move in found[0]) and all(type(move) is Move for move in expected[0])
        position = random.choice(found[1]) if found[1] else reached(model, -1)


def test_a_small_job_compiles_nothing_and_a_large_one_does(monkeypatch):
    monkeypatch.setattr(tiers, "PATIENCE_POSITIONS", 5)
    model = counter()
    assert [type(model.actions(model.initial)[0]) for _ in range(6)] == [Move] * 5 + [DirectMove]


def test_plain_kernels_keep_the_interpreter(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")
    model = counter()
    assert type(model.actions(model.initial)[0]) is Move


def test_copies_hold_no_machine_code():
    model = modeling.load("connect4")
    position = reached(model, 3, 3)
    for twin in pickle.loads(pickle.dumps(position)), copy.deepcopy(position), position._replace(mover=0):
        assert twin == position and twin.maker is None
        assert model.actions(twin) == model.actions(position)
    assert pickle.loads(pickle.dumps(model.tiers)).compiled is None
    assert copy.copy(move := model.actions(position)[2]) == move


@pytest.mark.parametrize(
    ("slip", "method"),
    [
        ({"when": "n < 5"}, "actions"),
        ({"goal": "1 // (4 - n) == 9"}, "is_goal"),
        ({"heuristic": "1 / (4 - n)"}, "heuristic"),
    ],
)
def test_a_fault_gives_the_interpreters_error(slip, method):
    model = counter(**slip)
    position = reached(model, 1, 1)
    with pytest.raises(SpecError) as found:
        getattr(model, method)(position)
    with pytest.raises(SpecError) as expected, METER.interpreting():
        getattr(model, method)(position)
    assert str(found.value) == str(expected.value)
    assert reached(model, 0, 1) == Position((3,))


def test_a_number_that_a_double_would_round_stays_exact():
    model = counter(cost=2**53 + 1, heuristic=f"{2**60} + n")
    position = reached(model, 0)
    assert (model.heuristic(position), model.actions(position)[0].amount) == (2**60 + 1, 2**53 + 1)


def test_a_position_outside_the_domains_is_left_to_the_interpreter():
    model = counter()
    reached(model, 0)
    assert [(type(move), move.after) for move in model.actions(Position((-1,)))] == [
        (Move, Position((0,))),
        (Move, Position((1,))),
    ]


def test_answers_are_replayed_and_checked_by_the_interpreter(monkeypatch):
    puzzle, game = counter(), modeling.load("tictactoe")
    reached(puzzle, 0), reached(game, 0)
    monkeypatch.delattr(DirectRules, "actions")
    plan = solvers.solve(puzzle, "astar").plan
    assert solvers.plan_cost(puzzle, plan) == lines.check_plan(puzzle, plan) == 5
    assert solvers.compare(puzzle, ["astar", "bfs"], workers=2).runs
    line = lines.read_moves(game, "a1 a2 b1 b2")
    assert solvers.solve(game, "minimax", moves=list(map(str, line))).value == 1


def test_threads_share_a_model():
    model = modeling.load("connect4")

    def perft(position, depth):
        return (
            sum(perft(model.result(position, move), depth - 1) for move in model.actions(position))
            if depth
            else hash(position)
        )

    starts = [reached(model, column) for column in range(4)]
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(perft, starts, [4] * 4))
    finally:
        sys.setswitchinterval(usual)
    assert found == [perft(start, 4) for start in starts]


def test_compiling_is_tried_again_after_an_interruption(monkeypatch):
    def interrupted():
        raise KeyboardInterrupt

    model = counter()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(tiers, "compilers", interrupted)
        model.actions(model.initial)
    assert type(model.actions(model.initial)[0]) is DirectMove
