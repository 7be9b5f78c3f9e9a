"""What earlier runs have ruled out, so that a restart repeats none of it (Lecoutre, Sais, Tabary and Vidal, 2007).

A run's last branch says it all: each closed step on it follows from the open steps above.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking.decisions import Decision, holds, impose
from solvers.constraint.backtracking.path import OPEN, RELATION, VALUE, VARIABLE
from solvers.constraint.backtracking.store import Store


@dataclass
class Nogoods:
    steps: Ints = field(default_factory=lambda: np.empty((0, OPEN + 1), np.int64))
    ends: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """Where each branch ends among the steps."""

    def learn(self, assumed: Sequence[Decision], branch: Ints) -> None:
        conditions = np.array([(*decision, True) for decision in assumed], np.int64).reshape(-1, OPEN + 1)
        self.steps = np.concatenate([self.steps, conditions, branch[:, : OPEN + 1]])
        self.ends = np.append(self.ends, len(self.steps))

    def add_fact(self, decision: Decision) -> None:
        self.learn((), np.array([(*decision, False)], np.int64))

    def enforce(self, store: Store) -> bool:
        first = 0
        for end in self.ends:
            for row in range(first, end):
                step = self.steps[row]
                variable, relation, value = int(step[VARIABLE]), int(step[RELATION]), int(step[VALUE])
                if step[OPEN]:
                    if not holds(store, variable, relation, value):
                        break
                elif not impose(store, variable, relation, value):
                    return False
            first = int(end)
        return True
