"""python-chess, counting the last ply in bulk."""

from chess import Board

from benchmarks.speed.worker import Measurement, Stopwatch


def perft(depth: int) -> Measurement:
    with (watch := Stopwatch(capped=True)):
        count = _sequences(Board(), depth)
    return Measurement(watch.seconds, count)


def _sequences(board: Board, depth: int) -> int:
    if depth == 1:
        return board.legal_moves.count()
    total = 0
    for move in board.legal_moves:
        board.push(move)
        total += _sequences(board, depth - 1)
        board.pop()
    return total
