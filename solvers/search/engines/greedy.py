"""Greedy search: best first by the heuristic alone."""

from solvers.search.engines.best_first import search_by
from solvers.search.policy import TreeOptions
from solvers.search.run import Paths, SearchRun

Options = TreeOptions


def search(run: SearchRun) -> Paths:
    return search_by(run, g=False, h=True)
