from random import Random

import chess
import pytest

import modeling
from solvers import solve
from solvers.core.budget import Budget
from solvers.games.analysis.perft import perft
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.games.base.turns import Turns
from solvers.scaling.pieces import Scale


@pytest.mark.parametrize(
    ("name", "depth", "by_turn", "count"),
    [
        ("tictactoe", 5, False, 15_120),
        ("connect4", 4, False, 2_401),
        ("checkers", 4, True, 1_469),
        ("kalah", 1, True, 10),
        ("backgammon", 3, False, 379),
        ("nim", 1, False, 12),
        ("nim", 0, False, 1),
        ("nim", 13, False, 0),
    ],
)
@pytest.mark.parametrize("workers", [1, 2])
def test_perft(name, depth, by_turn, count, workers):
    line = Line.after(modeling.load(name), "5 from 3, 4 from 2" * (depth == 13))
    result = perft(GameJob(line, Budget(), depth, by_turn), Scale(workers))
    assert (result.count, result.complete) == (count, True)
    assert sum(result.split.values()) == count * (depth > 0)


def test_chess_agrees_with_python_chess():
    fen = "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1"
    line, board, random = Line.after(modeling.load("chess", {"fen": fen})), chess.Board(fen), Random(1)
    while len(line.moves) < 40 and not board.is_game_over():
        labels = [str(move) for move in line.legal()]
        assert sorted(labels) == sorted(move.uci() for move in board.legal_moves)
        line.play(move := random.randrange(len(labels)))
        board.push_uci(labels[move])


@pytest.mark.parametrize("men", ["8", "N7", "B7", "B1b5", "Bb6", "NN6", "Nb6", "P7", "r7"])
def test_chess_is_drawn_on_insufficient_material(men):
    fen = f"7k/8/8/8/{men}/8/8/7K w - - 0 1"
    assert (Line.after(modeling.load("chess", {"fen": fen})).value() == 0) == chess.Board(
        fen
    ).is_insufficient_material()


def test_perft_plays_on_where_no_one_can_mate():
    line = Line.after(modeling.load("chess", {"fen": "7k/8/8/8/8/8/8/7K w - - 0 1"}))
    assert perft(GameJob(line, Budget(), 2)).count == 9


def test_backgammon_has_447_opening_plays():
    model, plays = modeling.load("backgammon"), 0
    game = GameJob(Line.after(model), Budget()).machines.new(4)
    turns = Turns.of(game)
    game.load(model.initial._replace(values=(*model.initial.values[:2], False)), 0)  # doubles too
    for roll in range(turns.moves(0)):
        turns.play(0, roll, 1)
        plays += turns.moves(1)
    assert plays == 447


@pytest.mark.parametrize(
    "name", ["tictactoe", "connect4", "chess", "checkers", "kalah", "othello", "pig", "backgammon"]
)
def test_evaluations_call_the_start_level(name):
    model = modeling.load(name)
    assert {model.number_of(node, model.initial, "an evaluation") for node in model.evaluations.values()} == {0}


@pytest.mark.parametrize("moves", ["", "2 from 1", "1 from 1", "2 from 1, 5 from 3"])
def test_the_nim_sum_is_the_value(moves):
    model = modeling.load("nim")
    assert solve(model, "alphabeta", depth=0, moves=moves).estimate == solve(model, "retrograde", moves=moves).value
