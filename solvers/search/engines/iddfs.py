"""Iterative deepening: depth-limited search, one move deeper each time."""

from itertools import count

from modeling.spelling import option
from solvers.search.engines.bounded_dfs import descent_of, paths_within
from solvers.search.policy import TreeOptions
from solvers.search.run import GaveUp, Paths, SearchRun

Options = TreeOptions


def search(run: SearchRun) -> Paths:
    descent = descent_of(run)
    for limit in count():
        run.budget.note = f"depth {limit}"
        yield from paths_within(run, descent, limit)
        if not descent.cut_off:
            return
        if limit == run.depth:
            raise GaveUp(f"the search was cut off at depth {limit}: raise {option('depth')}")
