"""The successors form one cycle: they differ, and no path of fixed ones may close before it has every node."""

import numpy as np

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.agenda import FIXED
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.clause_learning.implications import NOBODY
from solvers.constraint.backtracking.kinds import COSTLY, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import all_different
from solvers.constraint.backtracking.store import Store


@posts(flat.Circuit)
def post(network: Network, constraint: flat.Circuit) -> None:
    successors = constraint.successors.tolist()
    all_different.post(network, flat.AllDifferent(constraint.successors, np.zeros_like(constraint.successors)))
    network.add(propagate, successors, [0] * len(successors), on=FIXED)


@propagator(COSTLY)
def propagate(store: Store, successors: Ints, entered: Ints, constant: int) -> bool:
    n = len(successors)
    entered[:] = 0
    for successor in successors:
        if not store.within(successor, 0, n - 1):
            return False
        if store.is_fixed(successor):
            if entered[store.low(successor)]:
                return False
            entered[store.low(successor)] = 1
    on_paths = 0
    for first in range(n):
        if not entered[first]:
            last, length = follow(store, successors, first)
            on_paths += length
            if length < n and not store.remove(successors[last], first):
                return False
    # A node on no path is on a cycle. Paths that grew meanwhile count some twice, but they bring another run.
    return on_paths >= n or follow(store, successors, 0)[1] == n


def follow(store: Store, successors: Ints, first: int) -> tuple[int, int]:
    """The last node that fixed successors lead to before any return to the first, and the number of nodes."""
    last, length = first, 1
    while length < len(successors) and store.is_fixed(successors[last]) and store.low(successors[last]) != first:
        last, length = store.low(successors[last]), length + 1
    return last, length


@explains(propagate)
def explain(conflict: Conflict, successors: Ints, entered: Ints, constant: int) -> bool:
    return has_cycle(conflict, successors, len(successors) - 1)


def has_cycle(conflict: Conflict, successors: Ints, longest: int) -> bool:
    """Whether fixed successors close a cycle of at most so many nodes. If so, they are cited."""
    for first in range(len(successors)):
        is_suspect = conflict.focus == NOBODY or successors[first] == conflict.focus
        if is_suspect and 0 < cycle_length(conflict, successors, first) <= longest:
            cite_cycle(conflict, successors, first)
            return True
    return False


def cycle_length(conflict: Conflict, successors: Ints, first: int) -> int:
    """0 if the fixed successors do not lead back to this node."""
    node = first
    for length in range(1, len(successors) + 1):
        if not (0 <= node < len(successors) and conflict.is_fixed(successors[node])):
            return 0
        node = conflict.low(successors[node])
        if node == first:
            return length
    return 0


def cite_cycle(conflict: Conflict, successors: Ints, node: int) -> None:
    for _ in range(cycle_length(conflict, successors, node)):
        conflict.cite_value(successors[node])
        node = conflict.low(successors[node])
