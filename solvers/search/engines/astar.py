"""A*: best first by the cost so far plus the heuristic."""

from solvers.search.engines.best_first import search_by
from solvers.search.run import Paths, Run


def search(run: Run) -> Paths:
    return search_by(run, g=True, h=True)
