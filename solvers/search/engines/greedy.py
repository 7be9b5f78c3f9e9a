"""Greedy search: best first by the heuristic alone."""

from solvers.search.engines.best_first import search_by
from solvers.search.run import Paths, Run


def search(run: Run) -> Paths:
    return search_by(run, g=False, h=True)
