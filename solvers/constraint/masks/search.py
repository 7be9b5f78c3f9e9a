"""Depth-first search over batches of states: in NumPy while the job is small, and then in machine code."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.masks.lanes import Brood, Lanes
from solvers.constraint.masks.vector import VectorLanes, quickest, vectorised
from solvers.core.budget import Budget
from solvers.native.twins import forced
from solvers.scaling.pieces import Tally

_BATCH_BYTES = 2**16
_PATIENCE_BYTES = 2**21  # of the children that NumPy makes before the job counts as large


@dataclass
class _Level:
    brood: Brood
    start: int = 0
    """Of the batch that the next level came from."""
    end: int = 0


class Search:
    def __init__(self, lanes: Lanes, budget: Budget) -> None:
        self.lanes, self.budget = lanes, budget
        self.tally = Tally()
        self._expander = quickest(lanes, budget)
        self._levels = [_Level(Brood(lanes.root, lanes.options[:1], lanes.options[:1], 0))]

    def is_finished(self) -> bool:
        return not self._levels

    def is_large(self) -> bool:
        if forced():
            return forced() == "native"
        return self.tally.nodes * self.lanes.root.nbytes > _PATIENCE_BYTES

    def step(self) -> int:
        """Expand one batch or back up, and give the number of solutions that the deepest level now holds."""
        level = self._levels[-1]
        if len(self._levels) > self.lanes.depth and not level.end:
            level.end = len(level.brood.states)
            self.tally.count += level.end
            if level.end:
                return level.end
        if level.end >= len(level.brood.states):
            self._levels.pop()
            return 0
        level.start, level.end = level.end, level.end + max(16, _BATCH_BYTES // self.lanes.root.nbytes)
        expander = self._vector if self.is_large() else self._expander
        brood = expander.expand(level.brood.states[level.start : level.end])
        self._levels.append(_Level(brood))
        self.tally.add(Tally(0, brood.tried, brood.tried - len(brood.states)))
        return 0

    def solutions(self) -> Iterator[Ints]:
        """Batches of solutions, each a row of options, until there are no more or the budget runs out."""
        while self._levels and not self.budget.exhausted():
            before = self.tally.nodes
            found = self.step()
            self.budget.pulse.add(self.tally.nodes - before)
            self.budget.fraction = self._fraction()
            if found:
                yield self._traced(found)

    @cached_property
    def _vector(self) -> Lanes | VectorLanes:
        return vectorised(self.lanes, self.budget)

    def _traced(self, found: int) -> Ints:
        columns, states = [np.tile(self.lanes.settled, (found, 1))], np.arange(found)
        for level, above in zip(self._levels[:0:-1], self._levels[-2::-1], strict=True):
            columns.append(self.lanes.options[level.brood.slots[states]])
            states = above.start + level.brood.parents[states]
        return np.column_stack(columns)

    def _fraction(self) -> float:
        done = 1.0
        for level in reversed(self._levels):
            if size := len(level.brood.states):
                done = (level.start + done * (min(level.end, size) - level.start)) / size
        return done
