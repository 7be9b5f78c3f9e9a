"""Weighted degrees: how many constraints each variable is in, and how often they have failed."""

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking.agenda import EVENTS, Agenda
from solvers.constraint.backtracking.lists import Lists, lists_of
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators.clauses import variable_of

_DEEPEST = 4


@dataclass
class Weights:
    degree: Ints
    inputs: Lists
    blamed_for: Ints
    """The last failure that each variable took the blame for."""
    failures: int = 0

    def blame(self, literals: Ints) -> None:
        self.failures += 1
        for literal in literals:
            self._pass_on(variable_of(int(literal)), _DEEPEST)

    def _pass_on(self, variable: int, depth: int) -> None:
        """A helper is part of a constraint on its inputs, so they share its blame."""
        if self.blamed_for[variable] == self.failures:
            return
        self.blamed_for[variable] = self.failures
        self.degree[variable] += 1
        if depth > 0:
            for source in self.inputs.items[self.inputs.starts[variable] : self.inputs.starts[variable + 1]]:
                self._pass_on(source, depth - 1)


def weights_of(network: Network, agenda: Agenda) -> Weights:
    degree = np.maximum(np.diff(agenda.first_watcher[::EVENTS]), 1)
    inputs = lists_of([network.inputs.get(variable, ()) for variable in range(len(degree))])
    return Weights(degree, inputs, np.zeros_like(degree))
