"""A user's own class, written in the ways that people write one."""

import pytest

from modeling import SpecError
from solvers import solve
from tests.solvers.games.sample_games import PROVERS


class Subtraction:
    initial = (6, 0)

    def mover(self, state):
        return state[1]

    def actions(self, state):
        return (take for take in (1, 2, 3) if take <= state[0])

    def result(self, state, take):
        return state[0] - take, 1 - state[1]

    def value(self, state):
        return None if state[0] else (-1, 1)[state[1]]


class Ring(Subtraction):
    """Nobody can leave it."""

    def actions(self, state):
        return [1]

    def result(self, state, action):
        return state[0], 1 - state[1]


def changed(**members):
    return type("Changed", (Subtraction,), members)()


@pytest.mark.parametrize("backend", PROVERS)
def test_actions_may_be_generated(backend):
    result = solve(Subtraction(), backend)
    # Nothing says that 1 is the best result, so MCTS may stop looking at the worse moves before it has proved them.
    assert (result.estimate if result.value is None and backend == "mcts" else result.value, result.move) == (1, 2)


@pytest.mark.parametrize(
    ("game", "error", "message"),
    [
        (changed(mover=lambda self, state: state[1] + 1), SpecError, "must give 0 or 1, not 2"),
        (changed(value=lambda self, state: None if state[0] else "X"), SpecError, "number or None, not 'X'"),
        (changed(initial=[6, 0]), SpecError, "must be hashable"),
        (changed(initial=lambda self: (6, 0)), TypeError, "not a method"),
        (Subtraction, TypeError, "expected an instance"),
        (type("Bare", (), {"initial": 0})(), TypeError, "needs `is_goal`"),
    ],
)
def test_a_slip_is_named(game, error, message):
    with pytest.raises(error, match=message):
        solve(game, "alphabeta")


def test_endless_play_is_proved_a_draw_when_no_backend_is_named():
    result = solve(Ring(), time_limit=60)
    assert (result.status, result.value, result.backend) == ("optimal", 0, "retrograde")


def test_an_unproved_line_ends_where_it_repeats():
    assert solve(Ring(), "minimax", depth=20).line == [1, 1]
