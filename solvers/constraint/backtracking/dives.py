"""Searching a part of the tree: one way down through it, or a count of it all."""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy

from modeling.constraints.flat import FlatModel
from solvers.constraint.backtracking.decisions import EQUAL, Decision
from solvers.constraint.backtracking.options import Strategy
from solvers.constraint.backtracking.pacing import Pacer
from solvers.constraint.backtracking.path import SIZE
from solvers.constraint.backtracking.posting import network_of
from solvers.constraint.backtracking.search import GAVE_UP, PAUSED, Search, search_of
from solvers.core.budget import Budget
from solvers.scaling.pieces import Tally


def searches(flat: FlatModel, strategy: Strategy, seed: int, budget: Budget) -> tuple[Search, Search]:
    """One that only counts, and one that pauses at each solution."""
    counter = search_of(network_of(flat, strategy.inference, budget), strategy, seed, batch=0)
    diver = deepcopy(counter)
    diver.solutions = diver.store.trail.cells[None, : flat.decisions].copy()
    return counter, diver


def dive(search: Search, subproblem: list[Decision], budget: Budget) -> list[tuple[Decision, int]]:
    """The decisions down to the first solution or failure, each with the number of ways that it could have gone."""
    search.begin(subproblem)
    search.found, search.failure_limit = 0, search.failures + 1
    pacer = Pacer(search, budget)
    while (status := pacer.slice(search)) == PAUSED and not search.found and not budget.exhausted():
        pass
    decisions = search.path.decisions()
    if status == GAVE_UP:  # it has already turned to the opposite of its last decision
        decisions[-1] = decisions[-1].negated()
    sizes = search.path.steps[: len(decisions), SIZE].tolist()
    return [(d, size if d.relation == EQUAL else 2) for d, size in zip(decisions, sizes, strict=True) if size > 1]


def count_below(root: Search, assumed: Sequence[Decision], budget: Budget) -> Tally:
    search = deepcopy(root)
    search.begin(assumed)
    pacer = Pacer(search, budget)
    while pacer.slice(search) == PAUSED and not budget.exhausted():
        pass
    return Tally(search.found, search.nodes, search.failures)
