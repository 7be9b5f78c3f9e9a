"""All-different constraints as occupancy counters, one for each value of each constraint."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modeling import limits
from modeling.constraints.flat import AllDifferent, FlatModel
from modeling.errors import SpecError
from solvers.constraint.evaluation.arrays import Indices, are_distinct, starts_of


@dataclass
class Counters:
    """A variable that is `step` above its least value occupies the counter `base + step` for each of its bases."""

    first: Indices
    bases: Indices
    counts: Indices
    extra_weight: Indices
    """What a clash at each counter costs beyond 1."""
    clashes: int = 0
    """The pairs of variables that share a counter."""
    penalty: int = 0

    def clear(self) -> None:
        self.counts[:] = 0
        self.clashes = 0
        self.penalty = 0

    def enter(self, variable: int, step: int) -> None:
        for at in range(self.first[variable], self.first[variable + 1]):
            counter = int(self.bases[at]) + step
            others = int(self.counts[counter])
            self.counts[counter] = others + 1
            if others:
                self.clashes += others
                self.penalty += others * (1 + int(self.extra_weight[counter]))

    def leave(self, variable: int, step: int) -> None:
        for at in range(self.first[variable], self.first[variable + 1]):
            counter = int(self.bases[at]) + step
            others = int(self.counts[counter]) - 1
            self.counts[counter] = others
            if others:
                self.clashes -= others
                self.penalty -= others * (1 + int(self.extra_weight[counter]))

    def crowded(self, variable: int, step: int, crowd: int) -> int:
        """How many of the counters hold at least `crowd` variables."""
        total = 0
        for at in range(self.first[variable], self.first[variable + 1]):
            total += int(self.counts[int(self.bases[at]) + step] >= crowd)
        return total

    def add_weight(self, variable: int, step: int) -> None:
        for at in range(self.first[variable], self.first[variable + 1]):
            counter = int(self.bases[at]) + step
            count = int(self.counts[counter])
            if count > 1:
                self.extra_weight[counter] += 1
                self.penalty += count * (count - 1) // 2


def suits_counters(constraint: AllDifferent, model: FlatModel) -> bool:
    """Otherwise it is cheaper, or needed, to compare each pair."""
    size = len(constraint.variables)
    least, greatest = _reach(constraint, model)
    if min(greatest - least, size * size) > limits.GROUND_SIZE:
        raise SpecError(
            f"local search cannot count an all-different of {size:,} variables over {greatest - least + 1:,} values",
            None,
            "narrow the domains, or use cpsat",
        )
    return greatest - least <= min(16 * size * size, limits.GROUND_SIZE) and are_distinct(constraint.variables)


def counters_of(constraints: Sequence[AllDifferent], model: FlatModel) -> Counters:
    filled = np.zeros(len(model.low), dtype=np.int32)
    for constraint in constraints:
        filled[constraint.variables] += 1
    first = starts_of(filled)
    filled[:] = first[:-1]
    bases, size = np.empty(first[-1], dtype=np.int32), 0
    for constraint in constraints:
        least, greatest = _reach(constraint, model)
        lowest = model.low[constraint.variables]
        lowest += constraint.offsets
        lowest += size - least
        bases[filled[constraint.variables]] = lowest
        filled[constraint.variables] += 1
        size += greatest - least + 1
    return Counters(first, bases, np.zeros(size, dtype=np.int32), np.zeros(size, dtype=np.int32))


def _reach(constraint: AllDifferent, model: FlatModel) -> tuple[int, int]:
    variables, offsets = constraint.variables, constraint.offsets
    return int((model.low[variables] + offsets).min()), int((model.high[variables] + offsets).max())
