"""The historical players, against their published figures and against the same formulas written over python-chess."""

import math
from functools import cache

import chess
import numpy as np
import pytest

import modeling
import solvers
from modeling.rules.lines import positions, read_moves
from modeling.source import Text
from solvers.core.budget import Budget
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line

load = cache(modeling.load)

LINES = [
    "e2e4 e7e5 g1f3 b8c6 f1c4 g8f6 e1g1",  # has just castled
    "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 d2d3 g8f6",  # can castle next
    "e2e4 e7e5 f1c4 b8c6 d1h5",  # threatens mate
    "e2e4 d7d5 f1b5",  # gives check
    "e2e4 g7g5 e4e5 g5g4 f2f4",  # only Black may take en passant, though White's pawn stands ready too
    "e2e4 d7d5 e4d5 c7c6 d5c6 b7c6 d2d4 e7e5 d4e5 g7g6 f2f4 h7h5",
]


def board_after(line):
    board = chess.Board()
    for move in line.split():
        board.push_uci(move)
    return board


def moves_of(board, side):
    """The position with this side to move, and its moves there."""
    board = board.copy()
    if board.turn != side:
        board.push(chess.Move.null())
    return board, [move for move in board.legal_moves if board.piece_type_at(move.to_square) != chess.KING]


def mates(board, move):
    board = board.copy()
    board.push(move)
    return board.is_checkmate()


def position_play(board):
    side = not board.turn
    again, moves = moves_of(board, side)
    total = 0.5 * board.is_check() + any(mates(again, move) for move in moves)
    for square in chess.SquareSet(board.occupied_co[side]):
        kind, guards = board.piece_type_at(square), list(board.attackers(side, square))
        if kind == chess.PAWN:
            total += 0.2 * abs(chess.square_rank(square) - (1 if side else 6))
            total += 0.3 * any(board.piece_type_at(guard) != chess.PAWN for guard in guards)
            continue
        own = [move for move in moves if move.from_square == square and not again.is_castling(move)]
        total += math.sqrt(sum(1 + again.is_capture(move) for move in own))
        if kind in (chess.ROOK, chess.BISHOP, chess.KNIGHT):
            total += (0, 1, 1.5)[min(len(guards), 2)]
    queened, king = again.copy(), board.king(side)
    queened.set_piece_at(king, chess.Piece(chess.QUEEN, side))
    total -= math.sqrt(sum(1 + queened.is_capture(m) for m in moves_of(queened, side)[1] if m.from_square == king))
    earlier = board.copy()
    if earlier.is_castling(earlier.pop()):
        return total + 3
    return total + board.has_castling_rights(side) + any(map(again.is_castling, moves))


def shannon(board, side):
    ahead = 1 if side else -1
    own, others = ([divmod(square, 8) for square in board.pieces(chess.PAWN, who)] for who in (side, not side))
    weak = len(own) - len({file for _, file in own})
    for rank, file in own:
        beside = [r for r, f in own if abs(f - file) == 1]
        is_barred = any(r == rank + 2 * ahead and abs(f - file) == 1 for r, f in others)
        weak += not beside or (is_barred and all((r - rank) * ahead > 0 for r in beside))
    material = sum(worth * len(board.pieces(kind, side)) for kind, worth in enumerate((1, 3, 3, 5, 9, 200), 1))
    return material - 0.5 * weak + 0.1 * len(moves_of(board, side)[1])


def natively(model, node, history):
    game = GameJob(Line.after(model), Budget()).machines.new(len(history))
    for at, position in enumerate(history):
        game.load(position, at)
    return game.formula(node).value(len(history) - 1)


@pytest.mark.parametrize("line", LINES)
def test_position_play_is_the_whole_formula(line):
    model = load("turochamp")
    value = natively(model, model.agents["turochamp"].prefer[0], positions(model, read_moves(model, line)))
    assert value == pytest.approx(position_play(board_after(line)))


def test_position_play_gives_the_published_figures():
    model = load("turochamp")
    node, after = model.agents["turochamp"].prefer[0], {move.label: move.after for move in model.actions(model.initial)}
    start = model.value_of(node, model.initial)
    gains = [natively(model, node, [model.initial, after[move]]) - start for move in ("e2e3", "e2e4", "d2d4")]
    assert round(start, 3) == 10.228
    assert np.round(gains, 2).tolist() == [4.45, 4.24, 3.37]
    assert solvers.solve(model, agent="turochamp").move == "e2e3"


@pytest.mark.parametrize(
    ("line", "is_considerable"),
    [
        ("e2e4 d7d5 e4d5", False),  # an even capture of a defended pawn
        ("e2e4 d7d5 e4d5 d8d5", True),
        ("e2e4 d7d5 b1c3 g8f6 e4d5 f6d5", True),  # only because it is a recapture
        ("e2e4 e7e5 g1f3 a7a6 f3e5", True),  # undefended
        ("e2e4 e7e5 g1f3 b8c6 f3e5", False),
        ("e2e4 e7e6 a2a3 g8f6 a3a4 f6d5 e4d5", True),  # dearer
        ("f2f3 e7e5 g2g4 d8h4", True),  # mate
        ("e2e4 d7d5 f1b5", False),
    ],
)
def test_considerable_moves(line, is_considerable):
    model = load("turochamp")
    history = positions(model, read_moves(model, line))
    assert model.value_after(model.agents["turochamp"].extend, history) is is_considerable


@pytest.mark.parametrize("line", [*LINES, "d2d4 d7d5 e2e3 e7e6 c2c4 f7f5 c4c5 e6e5 g2g3 e5e4 f2f4 b7b6 b2b4 c7c6"])
def test_shannons_evaluation_is_the_whole_formula(line):
    model, board = load("shannon"), board_after(line)
    value = natively(model, model.evaluations["shannon"], positions(model, read_moves(model, line))[-1:])
    assert value == pytest.approx(shannon(board, chess.WHITE) - shannon(board, chess.BLACK))


def test_weak_pawns():
    model = modeling.load("shannon", {"fen": "4k3/8/8/2p5/2P4P/1P5P/8/4K3 w - - 0 1"})
    counts = [model.scope.expression(Text(f"{kind}_of(white)")) for kind in ("doubled", "backward", "isolated")]
    assert [model.value_of(node, model.initial) for node in counts] == [1, 1, 2]


def test_torres_wins_from_every_start_in_at_most_66_moves():
    result = solvers.verify(load("ajedrecista"), "torres")
    assert (result.status, result.starts, result.won, result.longest) == ("optimal", 42, 42, 66)
    board = chess.Board("K7/1R6/3k4/8/8/8/8/8 w - - 0 1")
    for move in result.line:
        board.push_uci(move)
    assert board.is_checkmate()
    assert board.fullmove_number == 66
