"""Alpha-beta gives the win, draw or loss of every position in Pascal Pons's Connect Four test sets."""

import argparse
import sys
from pathlib import Path

from benchmarks.speed.sides.library import connect_four_positions


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds connect4/")
    parser.add_argument("sets", nargs="*", default=["Test_L3_R1", "Test_L2_R1"])
    parser.add_argument("--every", type=int, default=1, help="take one line in so many")
    arguments = parser.parse_args()
    wrong = 0
    for name in arguments.sets:
        run = connect_four_positions(arguments.data / "connect4" / name, arguments.every)
        print(f"{name}: {run.answer} wrong, {1000 * run.seconds:,.1f} ms ({run.note})")
        wrong += run.answer
    return wrong > 0


if __name__ == "__main__":
    sys.exit(main())
