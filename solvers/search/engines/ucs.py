"""Uniform-cost search: best first by the cost so far."""

from solvers.search.engines.best_first import search_by
from solvers.search.policy import ReopenOptions
from solvers.search.run import Paths, SearchRun

Options = ReopenOptions


def search(run: SearchRun) -> Paths:
    return search_by(run, g=True, h=False)
