"""Generated puzzles: derived heuristics against the true costs, in every position that the start leads to."""

import modeling
from tests.deep.campaign import campaign
from tests.solvers.search.puzzles import check_admissible, puzzle


def check(text, seed):
    shares = check_admissible(modeling.loads(text))
    return "no cost to compare" if not shares else "informed" if shares[-1] else "0 everywhere"


if __name__ == "__main__":
    campaign(puzzle, check, seeds=10_000)
