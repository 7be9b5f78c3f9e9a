"""Book learning on masters' games of checkers: agreement with the moves of held-out games, before and after."""

import sys
import tempfile
from pathlib import Path

import modeling
import solvers


def main():
    books = sorted((Path(sys.argv[1]) / "checkers").glob("*.pdn"))
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "book.json"
        result = solvers.train(
            modeling.load("samuel"), "book", games=2000, out=out, examples=books, test_games=0, seed=1
        )
    before, *_, after = result.curve
    print(*result.skipped, sep="\n")
    print(f"the master's move ranks first: {before['agreement']:.1%} before, {after['agreement']:.1%} after")
    print(f"Samuel's coefficient: {before['coefficient']:.3f} before, {after['coefficient']:.3f} after")
    raise SystemExit(after["agreement"] <= before["agreement"])


if __name__ == "__main__":
    main()
