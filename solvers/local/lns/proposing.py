"""Anneals a simplified view of a model in runs that double in length, and proposes each new best."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from solvers.core.budget import Budget, Pulse
from solvers.local.lns.subproblems import Subproblem
from solvers.native.twins import Twin

_WORK_OF_A_SLICE = 5_000_000


class Proposer(ABC):
    """Work is counted in the propagators' steps."""

    name: str

    def __init__(
        self,
        kernel: Callable[[Any, Pulse, int], None],
        annealer: Any,
        work_of_a_step: int,
        first_run: int,
        coldest: float,
        budget: Budget,
    ) -> None:
        """The annealer has `best.cost`, a `temperature` and its `cooling`. A run cools to the share `coldest`."""
        self.annealer, self.work = annealer, 0
        self._twin, self._pulse = Twin(kernel, budget), budget.pulse
        self._work_of_a_step, self._run, self._coldest = work_of_a_step, first_run, coldest
        self._steps_left = first_run // 20 + 1  # a plain descent comes first
        self._proposed = math.inf

    def proposal(self) -> Subproblem | None:
        """Anneal a little, and give the best if it is new."""
        if self._steps_left == 0:
            self._steps_left, self._run = self._run, 2 * self._run
            self.annealer.temperature, self.annealer.cooling = (
                self.temperature(),
                self._coldest ** (1 / self._steps_left),
            )
        steps = min(self._steps_left, _WORK_OF_A_SLICE // self._work_of_a_step + 1)
        self._twin.native(self.annealer, self._pulse, steps)
        self._steps_left, self.work = self._steps_left - steps, self.work + steps * self._work_of_a_step
        if self.annealer.best.cost >= self._proposed:
            return None
        self._proposed = self.annealer.best.cost
        return self.subproblem()

    @abstractmethod
    def temperature(self) -> float:
        """At which the next run starts."""

    @abstractmethod
    def subproblem(self) -> Subproblem | None:
        """The decisions of the annealer's best, unless it is known to be no solution."""
