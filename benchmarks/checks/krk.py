"""Retrograde analysis of king and rook against king gives the published histogram and every label of the UCI set."""

import csv
import sys
from pathlib import Path

import modeling
from modeling.expressions.values import Cell
from modeling.rules.game import GameModel
from modeling.rules.model import Position
from solvers.core.budget import Budget
from solvers.games.analysis.tabulate import tabulate
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line

WINS = [1512, 4676, 3852, 1900, 4848, 8708, 11320, 17172, 20088, 19016, 20476, 21480, 17824, 16136, 5244, 916]
"""With White to move, in 1 to 16 moves."""
WITH_BLACK_TO_MOVE, DRAWN = 223_944, 22_244
NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"


def position(model: GameModel, row: list[str]) -> Position:
    """A row has the file and rank of White's king, White's rook and Black's king. Black is to move."""
    cells = [Cell((8 - int(rank), "abcdefgh".index(file))) for file, rank in zip(row[:6:2], row[1:6:2], strict=True)]
    state = dict(zip(model.state, model.initial.values, strict=True))
    state["king_at"] = model.state["king_at"].shaped(cells[::2])
    for name, men, empty in (("piece", "king rook king", "none"), ("owner", "white white black", "nobody")):
        placed = dict(zip(cells, men.split(), strict=True))
        state[name] = model.state[name].shaped([placed.get(Cell(cell), empty) for cell in model.state[name].indices()])
    return Position(tuple(state.values()), mover=1)


def main(data: Path) -> bool:
    model = modeling.load("krk")
    assert isinstance(model, GameModel)
    result = tabulate(GameJob(Line.after(model), Budget()))
    assert result.tablebase
    white = {row["distance"]: row["count"] for row in result.outcomes if row["mover"] == "white"}
    black = [row for row in result.outcomes if row["mover"] == "black"]
    totals = sum(row["count"] for row in black), sum(row["count"] for row in black if row["value"] == 0)
    print(f"White to move: {sum(white.values()):,} positions, by the length of the win {list(white.values())}")
    print(f"Black to move: {totals[0]:,} positions, {totals[1]:,} drawn")

    lines = (data / "krk" / "krkopt.data").read_text().splitlines()
    rows, agreed = [row for row in csv.reader(lines) if row and row[1].isdigit()], 0
    for row in rows:
        expected = (0, 0) if row[6] == "draw" else (1, 2 * NUMBERS.split().index(row[6]))
        agreed += result.tablebase.entry(position(model, row)) == expected
    print(f"{agreed:,} of the data set's {len(rows):,} labels agree")
    is_published = white == {2 * n + 1: count for n, count in enumerate(WINS)} and totals == (WITH_BLACK_TO_MOVE, DRAWN)
    return is_published and agreed == len(rows) > 0


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
