"""Depth-limited search."""

from typing import Any

from modeling.spelling import option
from solvers.core.inputs import kind_of
from solvers.core.question import Question
from solvers.search.engines.bounded_dfs import descent_of, paths_within
from solvers.search.policy import TreeOptions
from solvers.search.run import GaveUp, Paths, SearchRun

Options = TreeOptions


def search(run: SearchRun) -> Paths:
    return down_to(run, run.world.deepest if run.depth is None else run.depth)


def down_to(run: SearchRun, limit: int | None) -> Paths:
    descent = descent_of(run)
    yield from paths_within(run, descent, limit)
    if descent.cut_off:
        raise GaveUp(f"the search was cut off at depth {limit}: raise {option('depth')}")


def refusal(model: Any, question: Question) -> str | None:
    return f"it needs a {option('depth')}" if question.depth is None and kind_of(model) != "constraints" else None
