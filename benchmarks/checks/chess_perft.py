"""The chess spec gives the counts of the standard perft suite, whose lines read `FEN ;D1 20 ;D2 400 ...`."""

import argparse
import sys
from functools import partial
from pathlib import Path

import modeling
from solvers.core.budget import Budget
from solvers.games.analysis.perft import perft
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds chess_perft/standard.epd")
    parser.add_argument("--every", type=int, default=1, help="take one line in so many")
    parser.add_argument("--below", type=int, default=10_000_000, help="leave out larger counts")
    arguments = parser.parse_args()
    checked = wrong = 0
    for text in (arguments.data / "chess_perft" / "standard.epd").read_text().splitlines()[:: arguments.every]:
        fen, *entries = text.split(";")
        line = Line.after(modeling.load("chess", {"fen": fen.strip()}))
        for depth, expected in (map(int, entry.strip("D ").split()) for entry in entries):
            if expected < arguments.below:
                budget = Budget()
                count = budget.supervise(partial(perft, GameJob(line, budget, depth))).count
                checked += 1
                if count != expected:
                    wrong += 1
                    print(f"{fen} at depth {depth}: expected {expected:,}, and got {count:,}")
    print(f"{checked:,} counts, {wrong} wrong")
    return wrong > 0


if __name__ == "__main__":
    sys.exit(main())
