"""Run the propagators until none has more to say."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking.agenda import NOTHING
from solvers.constraint.backtracking.inference import Inference
from solvers.constraint.backtracking.kinds import KINDS
from solvers.constraint.backtracking.network import (
    CONSTANT,
    COST,
    IS_REDUNDANT,
    KIND,
    NUMBERS,
    NUMBERS_END,
    VARIABLES,
    VARIABLES_END,
    Network,
)
from solvers.constraint.backtracking.propagators import clauses
from solvers.constraint.backtracking.store import Store
from solvers.constraint.backtracking.weights import Weights
from solvers.core.budget import Pulse
from solvers.core.primitives import inlined, out_of_line
from solvers.native.switch import switch

CONSISTENT, FAILED, UNFINISHED = range(3)
_MOST_IDLENESS = 4096
_CLAUSES = KINDS[clauses.propagate].number

# `switch` binds these in each copy of the templates below.
MIDDLE: Any = None
BELOW = ABOVE = CASE = cast(Callable[..., bool], None)


def _fork(kind: int, store: Store, variables: Ints, numbers: Ints, constant: int) -> bool:
    if kind < MIDDLE:
        return BELOW(kind, store, variables, numbers, constant)
    return ABOVE(kind, store, variables, numbers, constant)


def _leaf(kind: int, store: Store, variables: Ints, numbers: Ints, constant: int) -> bool:
    return CASE(store, variables, numbers, constant)


_propagate: Callable[..., bool] = switch(_fork, _leaf, list(KINDS))


@dataclass
class Propagation:
    records: Ints
    pool: Ints
    inference: Inference
    idleness: Ints
    """For each redundant propagator, a measure of its recent runs that pruned nothing."""
    rests_until: Ints
    runs: int = 0
    work: int = 0
    """A rough count of steps, which is the same on every machine."""

    def to_fixpoint(self, store: Store, weights: Weights, pulse: Pulse, work_limit: int) -> int:
        while self.work < work_limit and not pulse.stopped():
            propagator = store.agenda.pop()
            if propagator == NOTHING:
                return CONSISTENT
            if not self.inference.allows(store, propagator):
                continue
            if not self.run(store, propagator):
                self.blame(propagator, weights)
                return FAILED
        return UNFINISHED

    def run(self, store: Store, propagator: int) -> bool:
        if self.records[propagator, IS_REDUNDANT]:
            return self._run_if_it_pays(store, propagator)
        return self._run(store, propagator)

    @out_of_line
    def _run_if_it_pays(self, store: Store, propagator: int) -> bool:
        """A run that prunes nothing is followed by a rest, which grows with its cost and with the idle runs before."""
        if self.work < self.rests_until[propagator]:
            return True
        changes, idleness = store.agenda.changes, int(self.idleness[propagator])
        alive = self._run(store, propagator)
        if alive and store.agenda.changes == changes:
            self.idleness[propagator] = min(idleness + 1, _MOST_IDLENESS)
            rest = idleness * int(self.records[propagator, COST])
            self.rests_until[propagator] = self.work + rest
            store.agenda.rest(int(rest * min(changes / self.work, 1.0)))  # which saves waking it meanwhile
        else:
            self.idleness[propagator] = idleness - (idleness >> (3 if alive else 1))
        return alive

    @inlined
    def _run(self, store: Store, propagator: int) -> bool:
        record = self.records[propagator]
        variables = self.pool[record[VARIABLES] : record[VARIABLES_END]]
        numbers = self.pool[record[NUMBERS] : record[NUMBERS_END]]
        store.agenda.running = propagator
        self.runs += 1
        self.work += int(record[COST])
        return _propagate(int(record[KIND]), store, variables, numbers, int(record[CONSTANT]))

    def blame(self, propagator: int, weights: Weights) -> None:
        record = self.records[propagator]
        if record[KIND] == _CLAUSES:
            lists = self.pool[record[NUMBERS] :]
            first, end = clauses.last_failed(lists)
            weights.blame(lists[first:end])
        else:
            weights.blame(self.pool[record[VARIABLES] : record[VARIABLES_END]])


def propagation_of(network: Network, inference: Inference) -> Propagation:
    idleness, rests_until = np.zeros((2, len(network)), np.int64)
    return Propagation(network.records(), network.pool(), inference, idleness, rests_until)
