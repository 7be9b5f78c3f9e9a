"""The branch from the root to the node in hand."""

from dataclasses import dataclass, field

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking.decisions import EQUAL, UNEQUAL, Decision, opposite

# A step's columns. It is open while its opposite is still to be searched. SIZE is the domain's, before the step.
VARIABLE, RELATION, VALUE, OPEN, SIZE, MARK = range(6)


@dataclass
class Path:
    steps: Ints = field(default_factory=lambda: np.empty((256, MARK + 1), np.int64))
    depth: int = 0

    def push(self, variable: int, relation: int, value: int, size: int, mark: int) -> None:
        step = self.steps[self.depth]
        step[VARIABLE], step[RELATION], step[VALUE] = variable, relation, value
        step[OPEN], step[SIZE], step[MARK] = int(size > 1), size, mark
        self.depth += 1

    def turn(self) -> bool:
        """Go up to the last open step, if there is one, and take its opposite."""
        while self.depth > 0 and not self.steps[self.depth - 1, OPEN]:
            self.depth -= 1
        if self.depth == 0:
            return False
        step = self.steps[self.depth - 1]
        step[RELATION], step[OPEN] = opposite(int(step[RELATION])), 0
        return True

    def has_room(self) -> bool:
        return self.depth < len(self.steps)

    def make_room(self) -> None:
        if not self.has_room():
            self.steps = np.concatenate([self.steps, self.steps])

    def decisions(self) -> list[Decision]:
        return [Decision(*step) for step in self.steps[: self.depth, :OPEN].tolist()]

    def give_away(self) -> list[Decision] | None:
        """Close the highest open step, and give the way to the branch that is no longer to be searched here."""
        still_open = np.flatnonzero(self.steps[: self.depth, OPEN])
        if len(still_open) == 0:
            return None
        *above, last = self.decisions()[: still_open[0] + 1]
        self.steps[still_open[0], OPEN] = 0
        return [*above, last.negated()]

    def share_left(self) -> float:
        """How much of the tree is still to be searched, if all values of a variable lead to equal work."""
        left, share = 0.0, 1.0
        for _, relation, _, is_open, size, _ in self.steps[: self.depth].tolist():
            part = {EQUAL: 1 / size, UNEQUAL: 1 - 1 / size}.get(relation, 0.5)
            left += is_open * share * (1 - part)
            share *= part
        return left + share
