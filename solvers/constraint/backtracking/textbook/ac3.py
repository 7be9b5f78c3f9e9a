"""AC-3 (Mackworth, 1977), run once before the search and then after each assignment, which is called MAC."""

from collections.abc import Iterable

import numpy as np

from solvers.constraint.backtracking.agenda import NOTHING
from solvers.constraint.backtracking.decisions import UNEQUAL, Decision
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.plain import Arc, PlainPropagation
from solvers.constraint.backtracking.propagation import CONSISTENT, FAILED, UNFINISHED, Propagation
from solvers.constraint.backtracking.store import Store
from solvers.constraint.backtracking.textbook.constraint_graph import ConstraintGraph
from solvers.constraint.backtracking.weights import Weights
from solvers.core.budget import Pulse

_WORK_OF_AN_ARC = 20


class AC3(PlainPropagation):
    """Constraints on one variable go first. Those on more than two have no arcs, and run when the queue is empty."""

    def __init__(self, others: Propagation, graph: ConstraintGraph, network: Network) -> None:
        super().__init__(**vars(others))
        self._graph = graph
        self._decisions = [network.decisions_behind(network.scope(each)) for each in range(len(network))]
        self._unary: list[int] = []
        self._is_between_values = False
        self.queue: dict[Arc, None] = {}
        """First in, first out, and no arc twice."""

    def expect(self, store: Store, decision: Decision | None) -> None:
        self.queue, self._is_between_values = {}, decision is not None and decision.relation == UNEQUAL
        if decision is None:
            self._unary = [each for each, scope in enumerate(self._decisions) if len(scope) <= 1][::-1]
            self._enqueue(store, ((x, y) for x, partners in self._graph.partners.items() for y in partners))
        elif not self._is_between_values:
            self._enqueue(store, self._arcs_into(decision.variable))

    def to_fixpoint(self, store: Store, weights: Weights, pulse: Pulse, work_limit: int) -> int:
        while self.work < work_limit and not pulse.stopped():
            if self._is_between_values:
                return CONSISTENT
            if self.queue and not self._unary:
                is_alive = self._take_arc(store, weights)
            elif (propagator := self._unary.pop() if self._unary else store.agenda.pop()) != NOTHING:
                is_alive = self._run_other(store, weights, propagator)
            else:
                return CONSISTENT
            if not is_alive:
                return FAILED
        return UNFINISHED

    def _take_arc(self, store: Store, weights: Weights) -> bool:
        x, y = arc = next(iter(self.queue))
        del self.queue[arc]
        lost = self._unsupported(store, x, y)
        is_alive = len(lost) < store.size(x)
        if lost and is_alive:
            for value in lost:
                store.remove(x, value)
            self._enqueue(store, (other for other in self._arcs_into(x) if other != (y, x)))
        elif lost:
            weights.blame(np.array(arc))
        self.runs, self.work = self.runs + 1, self.work + _WORK_OF_AN_ARC
        if self.listener:
            self.listener.revised(arc, is_alive)
        return is_alive

    def _unsupported(self, store: Store, x: int, y: int) -> list[int]:
        """The textbook's REVISE removes these values of x, which no value of y goes with."""
        supports, left = self._graph.supports(x, y), self._graph.mask(store, y)
        return [value for value in store.values(x) if not supports[value] & left]

    def _run_other(self, store: Store, weights: Weights, propagator: int) -> bool:
        sizes = {variable: store.size(variable) for variable in sorted(self._decisions[propagator])}
        if not self._run(store, propagator):
            self.blame(propagator, weights)
            return False
        self._enqueue(store, (arc for x, size in sizes.items() if store.size(x) < size for arc in self._arcs_into(x)))
        return True

    def _arcs_into(self, y: int) -> list[Arc]:
        return [(x, y) for x in self._graph.partners[y]]

    def _enqueue(self, store: Store, arcs: Iterable[Arc]) -> None:
        self.queue |= dict.fromkeys(arc for arc in arcs if not self.inference.is_assigned(store, arc[0]))

    def waiting(self) -> list[Arc]:
        return list(self.queue)
