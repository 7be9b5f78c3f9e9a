"""How long the first tables may take. Later ones are foreseen from them, and begun only if there is time."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from modeling.meter import METER, Stopped
from solvers.core.budget import Budget
from solvers.search.derived.databases import NODE_SECONDS
from solvers.search.derived.task import NothingDerived

_PATIENCE, _LEAST_PATIENCE = 20.0, 6.0  # seconds: when the tables are asked for, and when not
_SHARE = 3 / 4  # of the time that is left; little can be hoped of a search without them
_SEARCH_BEFORE_RETRY = 4  # times the patience


class Postponed(NothingDerived):
    """The first tables are taking longer than the search has. They are tried again if that turns out long too."""


class Deadline:
    """Patience is in seconds of CPU, so that it lasts as long on a busy machine. Compiling does not count."""

    def __init__(self, budget: Budget, insists: bool, searched: int) -> None:
        """It waits at least as long as the nodes that have been searched took."""
        self._budget, patience = budget, max(_PATIENCE if insists else _LEAST_PATIENCE, searched * NODE_SECONDS)
        self._cpu_due = self._cpu_seconds() + patience
        self._due = budget.search_seconds() + _SHARE * seconds_left(budget)
        self.nodes_before_retry = int(_SEARCH_BEFORE_RETRY * patience / NODE_SECONDS)

    def has_passed(self) -> bool:
        return self._cpu_seconds() > self._cpu_due or self._budget.search_seconds() > self._due

    @contextmanager
    def enforced(self) -> Iterator[None]:
        try:
            with METER.stopping_when(lambda: self._budget.exhausted() or self.has_passed()):
                yield
        except Stopped:
            if self._budget.exhausted():
                raise
            raise Postponed("the rules took too long to take apart") from None

    def _cpu_seconds(self) -> float:
        return time.thread_time() - self._budget.compile_seconds


def seconds_left(budget: Budget) -> float:
    spent = budget.elapsed() if budget.counts_compiling else budget.search_seconds()
    return math.inf if budget.seconds is None else budget.seconds - spent
