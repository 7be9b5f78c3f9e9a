"""Neighbourhoods of a schedule: the tasks of a time window are placed again, and the others keep only their order."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking.branching import MIN, RANDOM
from solvers.constraint.backtracking.network import Network
from solvers.local.lns.neighbourhoods import Draw, Neighbourhood, how_many
from solvers.local.lns.structure import Structure
from solvers.local.lns.subproblems import Subproblem
from solvers.local.lns.tasks import Tasks


def schedule_neighbourhoods(structure: Structure, network: Network) -> Iterator[tuple[str, Neighbourhood]]:
    schedule = _Schedule(structure, network)
    if len(schedule.starts) > 2:
        yield "time windows", schedule.in_turn
        if network.orderings:
            yield "time windows", partial(schedule.reordered, is_window=True)
            yield "random tasks", partial(schedule.reordered, is_window=False)


class _Schedule:
    def __init__(self, structure: Structure, network: Network) -> None:
        decisions = structure.model.decisions
        modes = {start: own for start, own in Tasks(structure).modes.items() if start < decisions}
        self.starts = np.array(sorted(modes), np.int64)
        pairs = [(start, mode) for start, own in modes.items() for mode in sorted(own - modes.keys())]
        self._owners, self._modes = np.array(pairs, np.int64).reshape(-1, 2).T
        """A mode is a decision that settles a task's machine, duration or demand."""
        self._others = np.setdiff1d(np.arange(decisions), np.concatenate([self.starts, self._modes]))
        self._orderings = np.array(list(network.orderings), np.int64)
        self._firsts, self._seconds = np.array(list(network.orderings.values()), np.int64).reshape(-1, 2).T

    def reordered(self, draw: Draw, is_window: bool) -> Subproblem:
        """Search which of two tasks comes first, where one of them is free."""
        is_free = self._freed(draw, is_window)
        value_order = MIN if len(self._modes) == 0 else draw.random.choice((MIN, RANDOM))
        return Subproblem(
            draw.values, self._kept(is_free), self.starts if value_order == RANDOM else self._others, None, value_order
        )

    def in_turn(self, draw: Draw) -> Subproblem:
        """Give each task its earliest start, in the order of the old starts, but with the window's shuffled."""
        is_free, times = self._freed(draw, is_window=True), draw.values.astype(float)
        free = np.flatnonzero(is_free)
        reach = np.ptp(times[free]) * draw.random.random()
        times[free] += np.array([draw.random.uniform(-reach, reach) for _ in free])
        variables = np.concatenate([self._modes, self.starts])
        order = variables[np.argsort(times[np.concatenate([self._owners, self.starts])], kind="stable")]
        return Subproblem(draw.values, self._kept(is_free), self._others, np.concatenate([order, self._others]))

    def _freed(self, draw: Draw, is_window: bool) -> Ints:
        """For each variable, whether it is the start of a task that is to be placed again."""
        count = how_many(draw.share, len(self.starts), draw.random)
        is_free = np.zeros(len(draw.values), np.bool_)
        if is_window:
            first = min(max(draw.random.randrange(len(self.starts)) - count // 2, 0), len(self.starts) - count)
            is_free[self.starts[np.argsort(draw.values[self.starts], kind="stable")[first : first + count]]] = True
        else:
            is_free[self.starts[draw.random.sample(range(len(self.starts)), count)]] = True
        return is_free  # type: ignore[return-value]

    def _kept(self, is_free: Ints) -> Ints:
        orderings = self._orderings[~(is_free[self._firsts] | is_free[self._seconds])]
        return np.concatenate([np.setdiff1d(self._modes, self._modes[is_free[self._owners]]), orderings])
