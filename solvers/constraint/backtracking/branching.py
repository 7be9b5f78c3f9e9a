"""Which variable to try next, and with which values."""

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking.decisions import ABOVE, AT_MOST, EQUAL
from solvers.constraint.backtracking.inference import Inference
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.options import Strategy
from solvers.constraint.backtracking.store import BEYOND, Store
from solvers.constraint.backtracking.weights import Weights
from solvers.core.primitives import Random

INPUT, SMALLEST, WDEG = range(3)
MIN, MAX, RANDOM, SPLIT = range(4)
# `textbook` refines the two that are not named above.
_VARIABLE_ORDERS = {"input": INPUT, "smallest": SMALLEST, "degree": SMALLEST, "wdeg": WDEG}
_VALUE_ORDERS = {None: MIN, "min": MIN, "lcv": MIN, "max": MAX, "random": RANDOM, "split": SPLIT}
NO_VARIABLE = -1
NO_VALUE = BEYOND


@dataclass
class Branching:
    candidates: Ints
    assigned: int
    """A counter whose lower bound is how many of the first candidates are known to be assigned."""
    inference: Inference
    preferred: Ints
    """The value to try first for each variable, while it is there."""
    variable_order: int
    value_order: int
    random: Random
    random_ties: bool = False

    def variable(self, store: Store, weights: Weights) -> int:
        first = store.low(self.assigned)
        while first < len(self.candidates) and self.inference.is_assigned(store, self.candidates[first]):
            first += 1
        store.at_least(self.assigned, first)
        best, best_score, ties = NO_VARIABLE, 0.0, 0
        for variable in self.candidates[first:]:
            if self.variable_order == INPUT:
                return int(variable)
            if self.inference.is_assigned(store, variable):
                continue
            score = (weights.weight(variable) if self.variable_order == WDEG else 1.0) / float(store.size(variable))
            if score > best_score:
                best, best_score, ties = int(variable), score, 1
            elif score == best_score and self.random_ties:
                ties += 1
                if self.random.below(ties) == 0:
                    best = int(variable)
        return best

    def decision(self, store: Store, variable: int) -> tuple[int, int]:
        """The relation and the value to try first."""
        low, high, preferred = store.low(variable), store.high(variable), int(self.preferred[variable])
        if low == high:
            return EQUAL, low
        if store.contains(variable, preferred):
            if store.narrow[variable]:
                return EQUAL, preferred
            return (AT_MOST, preferred) if preferred < high else (ABOVE, high - 1)
        if self.value_order == SPLIT or not store.narrow[variable]:
            upper_half = self.value_order == MAX or (self.value_order == RANDOM and self.random.below(2) == 0)
            return ABOVE if upper_half else AT_MOST, store.previous_value(variable, low + (high - low) // 2)
        if self.value_order == RANDOM:
            for _ in range(self.random.below(store.size(variable))):
                low = store.next_value(variable, low + 1)
        return EQUAL, high if self.value_order == MAX else low

    def prefer(self, values: Ints) -> None:
        self.preferred[self.candidates] = values[self.candidates]


def branching_of(network: Network, inference: Inference, strategy: Strategy, seed: int) -> Branching:
    """Adds its counter to the network."""
    orderings = network.orderings if strategy.variable == "wdeg" and network.cascades else {}
    candidates = np.array([*range(network.flat.decisions), *orderings], np.int64)
    preferred = np.full(len(network.low), NO_VALUE)
    preferred[list(network.hints)] = list(network.hints.values())
    assigned = network.new_helper(0, len(candidates))
    orders = _VARIABLE_ORDERS[strategy.variable], _VALUE_ORDERS[strategy.value]
    return Branching(candidates, assigned, inference, preferred, *orders, Random(seed))
