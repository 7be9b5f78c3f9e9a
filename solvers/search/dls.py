"""Depth-limited search."""

from typing import Any

from solvers.question import Question
from solvers.search.descent import descent_of, paths_within
from solvers.search.run import GaveUp, Paths, Run


def search(run: Run) -> Paths:
    return down_to(run, run.world.deepest if run.depth is None else run.depth)


def down_to(run: Run, limit: int | None) -> Paths:
    descent = descent_of(run)
    yield from paths_within(run, descent, limit)
    if descent.cut_off:
        raise GaveUp(f"the search was cut off at depth {limit}: raise --depth")


def refusal(model: Any, question: Question) -> str | None:
    return "it needs a --depth" if question.depth is None and getattr(model, "kind", None) != "constraints" else None
