"""IDA*: depth-first search within a bound on g + h, which rises each time to the least value that broke it."""

import math

from solvers.search.engines.bounded_dfs import descent_of, paths_within
from solvers.search.policy import TreeOptions, added
from solvers.search.run import Paths, SearchRun
from solvers.search.space import estimate

Options = TreeOptions


def search(run: SearchRun) -> Paths:
    descent = descent_of(run)
    descent.space.unpack(run.world.start, 0)
    bound = added(0.0, estimate(descent.space, 0))
    while bound < math.inf and bound <= run.world.ceiling:
        run.budget.note = f"bound {bound:g}"
        yield from paths_within(run, descent, run.world.deepest, bound)
        bound = descent.next_bound
