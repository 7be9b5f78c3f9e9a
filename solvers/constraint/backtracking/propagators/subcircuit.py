"""The nodes that are not their own successor form one cycle, if there are any."""

import numpy as np

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.agenda import DOMAIN
from solvers.constraint.backtracking.clause_learning.conflict import NEVER, Conflict
from solvers.constraint.backtracking.kinds import COSTLY, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import all_different, circuit
from solvers.constraint.backtracking.store import Store

_OPEN, _ENTERED, _ON_PATH, _ON_CYCLE = range(4)


@posts(flat.Subcircuit)
def post(network: Network, constraint: flat.Subcircuit) -> None:
    successors = constraint.successors.tolist()
    all_different.post(network, flat.AllDifferent(constraint.successors, np.zeros_like(constraint.successors)))
    network.add(propagate, successors, [0] * len(successors), on=DOMAIN)


@propagator(COSTLY)
def propagate(store: Store, successors: Ints, states: Ints, constant: int) -> bool:
    n = len(successors)
    states[:] = _OPEN
    for node in range(n):
        if not store.within(successors[node], 0, n - 1):
            return False
        if store.is_fixed(successors[node]):
            if states[store.low(successors[node])] != _OPEN:
                return False
            states[store.low(successors[node])] = _ENTERED
    visited = 0
    for node in range(n):
        visited += int(not store.contains(successors[node], node))
    changes = store.agenda.changes
    for first in range(n):
        if states[first] == _OPEN and store.is_fixed(successors[first]):
            last, length = _mark(store, successors, states, first, _ON_PATH)
            if length < visited and not store.remove(successors[last], first):
                return False
            if store.agenda.changes != changes:  # the states are out of date, and the change brings another run
                return True
    for first in range(n):
        if states[first] == _ENTERED and store.low(successors[first]) != first:
            _mark(store, successors, states, first, _ON_CYCLE)
            return _skip_the_rest(store, successors, states)
    return True


def _mark(store: Store, successors: Ints, states: Ints, first: int, state: int) -> tuple[int, int]:
    """Follow the fixed successors, and give the last node and the number of nodes."""
    last, length = first, 1
    states[first] = state
    while store.is_fixed(successors[last]) and store.low(successors[last]) != first:
        last, length = store.low(successors[last]), length + 1
        states[last] = state
    return last, length


def _skip_the_rest(store: Store, successors: Ints, states: Ints) -> bool:
    for node in range(len(successors)):
        if states[node] != _ON_CYCLE and not store.fix(successors[node], node):
            return False
    return True


@explains(propagate)
def explain(conflict: Conflict, successors: Ints, states: Ints, constant: int) -> bool:
    """A cycle leaves out a node that cannot be its own successor."""
    n, on_cycle = len(successors), conflict.scratch[0]
    for first in range(n):
        length = circuit.cycle_length(conflict, successors, first)
        if length > 1:
            on_cycle[:n], node = 0, first
            for _ in range(length):
                on_cycle[node], node = 1, conflict.low(successors[node])
            outsider, earliest = 0, NEVER
            for node in range(n):
                if not on_cycle[node] and conflict.lost_at(successors[node], node) < earliest:
                    outsider, earliest = node, conflict.lost_at(successors[node], node)
            if earliest != NEVER:
                circuit.cite_cycle(conflict, successors, first)
                conflict.cite_without(successors[outsider], outsider)
            return earliest != NEVER
    return False
