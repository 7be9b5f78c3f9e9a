"""A short search of the solutions that agree with given values."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking.branching import INPUT, MIN, NO_VALUE, WDEG
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.options import Strategy
from solvers.constraint.backtracking.pacing import Pacer
from solvers.constraint.backtracking.search import EXHAUSTED, PAUSED, search_of
from solvers.constraint.backtracking.store import BEYOND
from solvers.core.budget import Budget

STRATEGY = Strategy("global", "wdeg", None, restarts=True)

_SOLUTIONS_A_SEARCH = 8
_WORK_OF_A_CALL = 30_000  # what Python spends around a search, in the propagators' steps


def _none() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True)
class Subproblem:
    values: Ints
    """By variable. Only those named below are read."""
    fixed: Ints
    guided: Ints = field(default_factory=_none)
    """Free variables that try their value first."""
    order: Ints | None = None
    """The variables to assign, in turn. By default, all that are free, by weighted degree."""
    value_order: int = MIN


class Solver:
    def __init__(self, network: Network, seed: int, budget: Budget, waits: bool) -> None:
        self._search = search = search_of(network, STRATEGY, seed, batch=1)
        search.solutions = np.empty((_SOLUTIONS_A_SEARCH, len(network.low)), np.int64)
        search.branching.random_ties = True
        self._candidates, self._budget = search.branching.candidates, budget
        self._pacer = Pacer(search, budget, waits)
        self._calls = 0

    @property
    def work(self) -> int:
        propagation = self._search.propagation
        return propagation.work + self._calls * (_WORK_OF_A_CALL + 2 * len(propagation.records))

    def best(self, subproblem: Subproblem, ceiling: int = BEYOND, failures: int = 100) -> tuple[Ints | None, bool]:
        """The values of all variables in the best solution found, and whether the search came to its end."""
        search = self._search
        self._begin(subproblem)
        search.ceiling, search.failure_limit, search.found = ceiling, search.failures + failures, 0
        status = PAUSED
        while status == PAUSED and search.found < _SOLUTIONS_A_SEARCH and not self._budget.exhausted():
            status = self._pacer.slice(search)
        return search.solutions[search.found - 1].copy() if search.found else None, status == EXHAUSTED

    def _begin(self, subproblem: Subproblem) -> None:
        """Every propagator is due at the root, so bounds can be written there without announcing them."""
        self._calls += 1
        self._search.begin()
        branching, cells, values = self._search.branching, self._search.store.trail.cells, subproblem.values
        cells[2 * subproblem.fixed] = cells[2 * subproblem.fixed + 1] = values[subproblem.fixed]
        candidates = self._candidates if subproblem.order is None else subproblem.order
        branching.candidates = candidates[cells[2 * candidates] != cells[2 * candidates + 1]]
        branching.variable_order = WDEG if subproblem.order is None else INPUT
        branching.value_order = subproblem.value_order
        branching.preferred[:] = NO_VALUE
        branching.preferred[subproblem.guided] = values[subproblem.guided]
