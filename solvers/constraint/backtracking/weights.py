"""Weighted degrees: how many constraints each variable is in, and how often they have failed."""

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Floats, Ints
from solvers.constraint.backtracking.agenda import EVENTS, Agenda
from solvers.constraint.backtracking.lists import Lists, lists_of
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators.clauses import variable_of

_DEEPEST = 4
_MOST_BIAS = 0.01


@dataclass
class Weights:
    degree: Ints
    bias: Floats
    """A little over 1, so that of equal variables the one that weighs most in a sum comes first."""
    inputs: Lists
    blamed_for: Ints
    """The last failure that each variable took the blame for."""
    failures: int = 0

    def weight(self, variable: int) -> float:
        return float(self.degree[variable]) * float(self.bias[variable])

    def blame(self, literals: Ints) -> None:
        self.failures += 1
        for literal in literals:
            variable = variable_of(int(literal))
            if self._takes_blame(variable):
                self._pass_on(variable, _DEEPEST)

    def _takes_blame(self, variable: int) -> bool:
        """Count it once for each failure, and say whether it has inputs that have yet to hear."""
        if self.blamed_for[variable] == self.failures:
            return False
        self.blamed_for[variable] = self.failures
        self.degree[variable] += 1
        return bool(self.inputs.starts[variable] < self.inputs.starts[variable + 1])

    def _pass_on(self, variable: int, depth: int) -> None:
        """A helper is part of a constraint on its inputs, so they share its blame."""
        for source in self.inputs.items[self.inputs.starts[variable] : self.inputs.starts[variable + 1]]:
            if self._takes_blame(source) and depth > 1:
                self._pass_on(source, depth - 1)


def weights_of(network: Network, agenda: Agenda) -> Weights:
    degree = np.maximum(np.diff(agenda.first_watcher[::EVENTS]), 1)
    inputs = lists_of([network.inputs.get(variable, ()) for variable in range(len(degree))])
    leverage = np.zeros(len(degree))
    for variables, shares in network.leverage:
        np.maximum.at(leverage, variables, shares)
    return Weights(degree, 1 + _MOST_BIAS * leverage, inputs, np.zeros_like(degree))
