"""Confirming an answer without the spec's word for a heuristic, `reversible` or `backward`.

Only a search forward from the start can do that: a heuristic that is consistent on every state seen may still
overestimate just beyond them, and no test near a plan shows that no other move lacks its way back.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from solvers.core.budget import Budget
from solvers.core.result import Stats
from solvers.search.engines.best_first import search_by
from solvers.search.run import Paths, SearchRun
from solvers.search.runner import Runner
from solvers.search.space import PlainWorld, World

# The nodes that it may generate: about a second's work, but counted, so that a status is the same on every machine.
_NATIVE_NODES = 2_500_000
_PLAIN_NODES = 50_000
_NARROW_ROW = 8  # words; wider states get fewer nodes


class Confirmation:
    """Uniform-cost search of the states from which a move could still undercut a cost."""

    def __init__(self, budget: Budget, small: PlainWorld, large: Callable[[], World] | None) -> None:
        self._budget, self._small, self._large = budget, small, large
        self.stats: Stats = {}

    def rival(self, cost: float = math.inf) -> list[Any]:
        """The states of the cheapest plan, if that costs less than this; otherwise of another, or none.

        It raises `GaveUp` if its nodes, the time or the memory run out first.
        """

        def undercut(run: SearchRun) -> Paths:
            return search_by(run, g=True, h=False, horizon=cost - run.world.least_cost)

        search, began = Runner(undercut, self._budget, most_nodes=self._allowance), self._budget.search_seconds()
        try:
            path = next(search.paths(self._small, self._large), [])
        finally:
            seconds = self._budget.search_seconds() - began
            self.stats = {"confirmation_nodes": search.stats(None)["nodes"], "confirmation_seconds": seconds}
        return list(map(search.world.state, path))

    def _allowance(self, world: World) -> int:
        if world is self._small:
            return _PLAIN_NODES
        return _NATIVE_NODES * _NARROW_ROW // max(len(world.start), _NARROW_ROW)
