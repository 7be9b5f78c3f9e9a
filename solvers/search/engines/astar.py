"""A*: best first by f = g + h, the cost so far plus the heuristic.

The loop is `best_first` in best_first.py, and `expand_best` beside it works out f.
"""

from solvers.search.engines.best_first import search_by
from solvers.search.policy import ReopenOptions
from solvers.search.run import Paths, SearchRun

Options = ReopenOptions


def search(run: SearchRun) -> Paths:
    return search_by(run, g=True, h=True)
