"""Solve a file of Connect Four positions, check each win, draw or loss, and report the mean time.

A line holds the columns played and the score for the player to move, as in Pascal Pons's test sets.
"""

import argparse
import sys
from pathlib import Path
from statistics import fmean

import modeling
import solvers


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take one line in so many")
    parser.add_argument("--backend", default="alphabeta")
    arguments = parser.parse_args()
    model = modeling.load("connect4")
    stats, wrong = [], 0
    for line in arguments.path.read_text().splitlines()[:: arguments.every]:
        columns, score = line.split()
        expected = ((int(score) > 0) - (int(score) < 0)) * (-1) ** len(columns)
        result = solvers.solve(model, arguments.backend, moves=list(columns))
        stats.append(result.stats)
        if result.value != expected:
            wrong += 1
            print(f"{columns}: expected {expected}, and got {result}")
    seconds, nodes = (fmean(float(each[name]) for each in stats) for name in ("seconds", "nodes"))
    print(f"{len(stats):,} positions, {wrong} wrong; on average {seconds * 1000:,.1f} ms and {nodes:,.0f} nodes")
    return wrong > 0


if __name__ == "__main__":
    sys.exit(main())
