"""Run the propagators until none has more to say."""

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking import network as kinds
from solvers.constraint.backtracking.agenda import NOTHING
from solvers.constraint.backtracking.inference import Inference
from solvers.constraint.backtracking.network import (
    CONSTANT,
    COST,
    KIND,
    NUMBERS,
    NUMBERS_END,
    VARIABLES,
    VARIABLES_END,
    Network,
)
from solvers.constraint.backtracking.propagators import (
    absolute,
    all_different,
    circuit,
    clauses,
    comparison,
    cumulative,
    disequality,
    edge_finding,
    element,
    extremum,
    hall,
    linear,
    no_overlap,
    pigeonhole,
    product,
    quotient,
    table,
)
from solvers.constraint.backtracking.propagators.support import Support
from solvers.constraint.backtracking.store import Store
from solvers.constraint.backtracking.weights import Weights
from solvers.core.budget import Pulse

CONSISTENT, FAILED, UNFINISHED = range(3)
_MOST_IDLENESS = 4096


@dataclass
class Propagation:
    records: Ints
    pool: Ints
    inference: Inference
    support: Support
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
            if self.records[propagator, KIND] < kinds.FIRST_REDUNDANT:
                alive = self._run(store, propagator)
            else:
                alive = self._run_if_it_pays(store, propagator)
            if not alive:
                self._blame(propagator, weights)
                return FAILED
        return UNFINISHED

    def _run_if_it_pays(self, store: Store, propagator: int) -> bool:
        """A run that prunes nothing is followed by a rest, which grows with its cost and with the idle runs before."""
        if self.work < self.rests_until[propagator]:
            return True
        changes, idleness = store.agenda.changes, int(self.idleness[propagator])
        alive = self._run(store, propagator)
        if alive and store.agenda.changes == changes:
            self.idleness[propagator] = min(idleness + 1, _MOST_IDLENESS)
            self.rests_until[propagator] = self.work + idleness * int(self.records[propagator, COST])
        else:
            self.idleness[propagator] = idleness - (idleness >> (3 if alive else 1))
        return alive

    def _run(self, store: Store, propagator: int) -> bool:
        record = self.records[propagator]
        kind, constant = int(record[KIND]), int(record[CONSTANT])
        variables = self.pool[record[VARIABLES] : record[VARIABLES_END]]
        numbers = self.pool[record[NUMBERS] : record[NUMBERS_END]]
        self.runs += 1
        self.work += int(record[COST])
        if kind == kinds.ELIMINATION:
            return all_different.propagate(store, variables, numbers, constant)
        if kind == kinds.DISEQUALITY:
            return disequality.propagate(store, variables, numbers, constant)
        if kind == kinds.CLAUSES:
            return clauses.propagate(store, int(variables[0]), numbers)
        if kind == kinds.INEQUALITY:
            return linear.at_most(store, variables, numbers, constant)
        if kind == kinds.EQUALITY:
            return linear.equal(store, variables, numbers, constant)
        if kind == kinds.REIFIED_INEQUALITY:
            return comparison.at_most(store, variables, numbers, constant)
        if kind == kinds.REIFIED_EQUALITY:
            return comparison.equal(store, variables, numbers, constant)
        if kind == kinds.PRECEDENCE:
            return no_overlap.propagate(store, variables)
        if kind == kinds.PRODUCT:
            return product.propagate(store, variables)
        if kind == kinds.QUOTIENT:
            return quotient.propagate(store, variables)
        if kind == kinds.ABSOLUTE:
            return absolute.propagate(store, variables, self.support)
        if kind == kinds.EXTREMUM:
            return extremum.propagate(store, variables, constant)
        if kind == kinds.ELEMENT:
            return element.propagate(store, variables, self.support)
        if kind == kinds.TABLE:
            return table.propagate(store, variables, numbers, constant, self.support)
        if kind == kinds.CIRCUIT:
            return circuit.propagate(store, variables, numbers)
        if kind == kinds.CUMULATIVE:
            return cumulative.propagate(store, variables, numbers)
        if kind == kinds.PIGEONHOLE:
            return pigeonhole.propagate(store, variables, numbers, constant)
        if kind == kinds.HALL:
            return hall.propagate(store, variables, numbers, constant)
        return edge_finding.propagate(store, variables, numbers, constant)

    def _blame(self, propagator: int, weights: Weights) -> None:
        record = self.records[propagator]
        if record[KIND] == kinds.CLAUSES:
            lists = self.pool[record[NUMBERS] :]
            first, end = clauses.last_failed(lists)
            weights.blame(lists[first:end])
        else:
            weights.blame(self.pool[record[VARIABLES] : record[VARIABLES_END]])


def propagation_of(network: Network, inference: Inference) -> Propagation:
    support = Support(np.zeros(network.widest_narrow // 64 + 1, np.int64))
    idleness, rests_until = np.zeros((2, len(network)), np.int64)
    return Propagation(network.records(), network.pool(), inference, support, idleness, rests_until)
