"""The API for games, on specs and on a user's class."""

import pickle

import pytest

import modeling
import solvers
from modeling import SpecError
from tests.solvers.games.test_own_classes import Subtraction

STARTS = """
extends: tictactoe
starts: {corner: {for: "cell in ((0, 0), (2, 2))", do: "board[cell] = o"}}
"""


@pytest.fixture(autouse=True)
def plain_engines(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")


@pytest.fixture(scope="module")
def game():
    return modeling.load("tictactoe")


def test_perft(game):
    assert solvers.perft(game, 3).count == 9 * 8 * 7
    assert solvers.perft(game, 2, moves="b2", split=True).split["a1"] == 7
    assert solvers.perft(Subtraction(), 3, split=True).split == {"1": 8, "2": 6, "3": 3}


def test_a_class_can_be_played_out_and_tabulated():
    assert sum(solvers.bench(Subtraction(), 50).outcomes.values()) == 50
    assert solvers.tabulate(Subtraction()).positions == 12
    result = solvers.match(Subtraction(), "retrograde", "retrograde", games=2)
    assert (result.wins, result.losses, result.games[0].moves[0]) == (1, 1, 2)
    assert solvers.evaluate(Subtraction(), lambda state: state[0], moves=[2]).total == 4


def test_a_start_leaves_the_model_as_it_was():
    model = modeling.loads(STARTS)
    assert solvers.evaluate(model, "board[2, 2] == o", start=2).total is True
    assert solvers.evaluate(model, "board[2, 2] == o").total is False
    assert len(solvers.play(model, "random", start=1).legal) == 8
    assert solvers.verify(model, "alphabeta:depth=1").starts == 2


def test_results_can_be_pickled_and_checked(game):
    result = pickle.loads(pickle.dumps(solvers.match(game, "random", "alphabeta:depth=1", games=2)))
    assert solvers.check(game, result.to_json(games=True)).valid
    for other in (solvers.verify(Subtraction(), "minimax"), solvers.tabulate(Subtraction())):
        assert pickle.loads(pickle.dumps(other)).to_json() == other.to_json()


def test_a_game_in_progress(game):
    play = solvers.play(game, "retrograde", moves="a1 b2")
    assert (play.side, play.is_your_turn, play.value, play.advance()) == ("x", True, None, [])
    before = play.pictures()
    play.play("a2")
    assert play.advance() == [("o", "a3")]
    assert (play.hint().move, len(play.legal)) == ("c1", 5)
    play.play("b1")
    play.advance()
    assert (play.is_over, play.value, play.outcome, play.legal) == (True, -1, "o wins", [])
    with pytest.raises(SpecError, match="the game is over"):
        play.play("c3")
    assert play.undo()
    assert play.undo()
    assert (play.moves, play.pictures()) == (["a1", "b2"], before)


def test_chance_repeats_under_a_seed_whatever_the_hints():
    def moves(asks):
        play = solvers.play(modeling.load("pig", {"target": 10}), "random", seed=3, time_limit=0.02)
        while play.advance() is not None and not play.is_over and len(play.moves) < 12:
            if asks:
                play.hint()
            play.play(play.legal[0])
        return play.moves

    assert len(moves(False)) > 1
    assert moves(False) == moves(True)


def test_two_people_play_a_class():
    play = solvers.play(Subtraction(), "human")
    assert [play.play(3), play.play("3")] == [("first", 3), ("second", 3)]
    assert (play.value, play.undo(), play.moves, play.agent) == (-1, True, [3], None)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda game: solvers.perft(game, -1), SpecError, "`depth` is a whole number"),
        (lambda game: solvers.perft("tictactoe", 1), TypeError, "expected a model"),
        (lambda game: solvers.perft(modeling.load("queens8"), 1), SpecError, "is for `kind: game`"),
        (lambda game: solvers.perft(game, 1, by="ply"), SpecError, "one of move, turn"),
        (lambda game: solvers.perft(Subtraction(), 1, checkpoint="a.json"), SpecError, "for a spec"),
        (lambda game: solvers.bench(game, "many"), SpecError, "`playouts`"),
        (lambda game: solvers.match(game, "random", "random", sead=1), TypeError, "did you mean 'seed'"),
        (lambda game: solvers.match(game, "random", 3), TypeError, "an agent is a name"),
        (lambda game: solvers.match(game, "random", lambda: 0), TypeError, r"takes \(game, state\)"),
        (lambda game: solvers.match(game, "random", "random", move_time=0), SpecError, "`move_time`"),
        (lambda game: solvers.verify(game, "minimax", start="a"), SpecError, "`start`"),
        (lambda game: solvers.play(game, side="y"), SpecError, "`side` is x or o"),
        (lambda game: solvers.play(game).chance_move(), SpecError, "chance does not"),
        (lambda game: solvers.evaluate(Subtraction()), SpecError, "method `evaluate`"),
        (lambda game: solvers.train(game, "td", out=3), TypeError, "`out` takes a path"),
    ],
)
def test_a_wrong_argument_says_what_was_expected(game, call, error, message):
    with pytest.raises(error, match=message):
        call(game)
