"""What a newcomer to the API tries first, and the usual slips."""

import pickle

import pytest

import modeling
import solvers
from modeling import SpecError


def first(game, state):
    return game.actions(state)[0]


@pytest.mark.parametrize("is_compiled", [False, True])
def test_a_move_from_another_position_is_played_in_this_one(monkeypatch, is_compiled):
    game = modeling.load("tictactoe")
    if is_compiled:
        monkeypatch.delenv("QUEENSIDE_KERNELS", raising=False)
        game.tiers.compile(game)
        assert game.tiers.compiled
    a3, b3 = game.actions(game.initial)[:2]
    state = game.result(game.initial, a3)
    assert game.values(game.result(state, b3))["board"][0] == ("x", "o", "empty")
    assert game.result(state, "b3") == game.result(state, b3)
    for taken in (a3, "a3"):
        with pytest.raises(SpecError, match="'a3' is not a legal move in this state"):
            game.result(state, taken)
    with pytest.raises(TypeError, match="expected a state, and then"):
        game.result(a3, state)


def test_a_move_from_another_position_has_its_cost_in_this_one():
    moves = {"up": {"when": "n < 3", "do": "n += 1", "cost": "n + 1"}}
    state = {"n": {"domain": "0..3", "start": 0}}
    puzzle = modeling.load({"kind": "search", "state": state, "moves": moves, "goal": "n == 3"})
    (up,) = puzzle.actions(puzzle.initial)
    two = puzzle.result(puzzle.result(puzzle.initial, up), up)
    assert puzzle.step_cost(two, up, puzzle.result(two, up)) == 3


def test_a_model_prints_its_name():
    assert (
        repr(modeling.loads("kind: constraints\nname: one\nvariables: {x: {domain: 1..2}}")) == "<ConstraintModel one>"
    )
    assert repr(modeling.load("tictactoe")) == "<GameModel Tic-tac-toe>"


def test_a_match_can_be_checked():
    game = modeling.load("tictactoe")
    found = solvers.check(game, solvers.match(game, first, "random", games=2))
    assert (found.valid, found.checked) == (True, "2 games")


def test_a_csp_can_be_pickled():
    csp = pickle.loads(pickle.dumps(solvers.CSP(modeling.load("queens8", {"n": 4}))))
    assert csp.consistent({"q[0]": 2, "q[1]": 4}) and not csp.consistent({"q[0]": 2, "q[1]": 3})


def test_an_engine_without_an_evaluation_runs_once_beside_those_with_one():
    backends = ["alphabeta", "retrograde"]
    runs = solvers.compare("tictactoe", backends, evaluations=[lambda state: 0], moves="a1 b2 c3 a2").runs
    assert [(run.evaluation, run.status) for run in runs] == [("<lambda>", "optimal"), (None, "optimal")]


class Deep:
    def __init__(self, depth, name): ...


@pytest.mark.parametrize(
    ("spec", "asked", "error", "words"),
    [
        ("tictactoe", {"backend": solvers.Engine("alphabeta")}, TypeError, "is an agent, so give it as `agent`"),
        ("tictactoe", {"backend": "alphabeta:depth=2"}, SpecError, "give `depth` apart from the backend"),
        ("tictactoe", {"agent": "alphabeta:dept=2"}, SpecError, "did you mean 'depth'"),
        ("tictactoe", {"agent": "mine:first"}, SpecError, "or FILE.py:NAME"),
        ("tictactoe", {"agent": Deep}, TypeError, r"Deep needs \(depth, name\), so make an object"),
        ("romania", {"backend": lambda problem: "to Sibiu"}, solvers.WrongSolution, "a plan is a list .* not str"),
        ("queens8", {"backend": lambda csp: [1, 5, 8]}, solvers.WrongSolution, "a solution is a dict .* not list"),
    ],
)
def test_a_slip_says_what_was_expected(spec, asked, error, words):
    with pytest.raises(error, match=words):
        solvers.solve(modeling.load(spec), **asked)
