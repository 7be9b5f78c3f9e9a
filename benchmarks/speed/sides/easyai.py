"""easyAI's negamax with its table. The game is written for speed, and is far faster than the one that easyAI ships."""

from itertools import product

from easyAI import Negamax, TranspositionTable, TwoPlayerGame

from benchmarks.speed.worker import Measurement, Stopwatch


class ConnectFour(TwoPlayerGame):
    def __init__(self, rows: int, columns: int) -> None:
        self.players, self.current_player, self.rows = [None, None], 1, rows
        self.board, self.heights, self.played = [0] * (rows * columns), [0] * columns, []
        lines = [
            [(c + k * dc) * rows + r + k * dr for k in range(4)]
            for r, c, (dr, dc) in product(range(rows), range(columns), ((0, 1), (1, 0), (1, 1), (-1, 1)))
            if 0 <= r + 3 * dr < rows and c + 3 * dc < columns
        ]
        self.lines_through = [[line for line in lines if cell in line] for cell in range(rows * columns)]

    def possible_moves(self) -> list[int]:
        return [column for column, height in enumerate(self.heights) if height < self.rows]

    def make_move(self, column: int) -> None:
        self.played.append(column * self.rows + self.heights[column])
        self.board[self.played[-1]] = self.current_player
        self.heights[column] += 1

    def unmake_move(self, column: int) -> None:
        self.board[self.played.pop()] = 0
        self.heights[column] -= 1

    def is_lost(self) -> bool:
        board, lines = self.board, self.lines_through[self.played[-1]] if self.played else ()
        return any(board[a] == board[b] == board[c] == board[d] for a, b, c, d in lines)

    def is_over(self) -> bool:
        return len(self.played) == len(self.board) or self.is_lost()

    def scoring(self) -> int:
        return -self.is_lost()

    def ttentry(self) -> bytes:
        return bytes(self.board)


def connect_four(rows: int, columns: int) -> Measurement:
    negamax = Negamax(rows * columns, win_score=1, tt=TranspositionTable())
    with (watch := Stopwatch(capped=True)):
        negamax(ConnectFour(rows, columns))
    return Measurement(watch.seconds, round(negamax.alpha))
