"""Following the successors leads to the depot, which is the value after the last node. No node is entered twice."""

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.agenda import FIXED
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.clause_learning.implications import NOBODY
from solvers.constraint.backtracking.kinds import CHEAP, COSTLY, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import circuit
from solvers.constraint.backtracking.store import Store


@posts(flat.Routes)
def post(network: Network, constraint: flat.Routes) -> None:
    successors = constraint.successors.tolist()
    network.add_for_each(enter, constraint.successors[None], on=FIXED)
    network.add(forbid_cycles, successors, [0] * (len(successors) + 1), on=FIXED)


@propagator(CHEAP)
def enter(store: Store, successors: Ints, numbers: Ints, node: int) -> bool:
    entered = store.low(successors[node])
    if store.is_fixed(successors[node]) and entered < len(successors):
        for other in range(len(successors)):
            if other != node and not store.remove(successors[other], entered):
                return False
    return True


@propagator(COSTLY)
def forbid_cycles(store: Store, successors: Ints, entered: Ints, constant: int) -> bool:
    """A path may not return to its first node, and a node that is on no path is on a cycle."""
    depot = len(successors)
    entered[:] = 0
    for successor in successors:
        if not store.within(successor, 0, depot):
            return False
        if store.is_fixed(successor):
            entered[store.low(successor)] = 1
    on_paths = 0
    for first in range(depot):
        if not entered[first]:
            last, length = first, 1
            while length <= depot and store.is_fixed(successors[last]) and store.low(successors[last]) != depot:
                last, length = store.low(successors[last]), length + 1
            on_paths += length
            if length > depot or not store.remove(successors[last], first):
                return False
    return on_paths >= depot


@explains(enter)
def explain_entering(conflict: Conflict, successors: Ints, numbers: Ints, node: int) -> bool:
    """The node and the one that was pruned have the same successor."""
    if conflict.focus == NOBODY:
        return False
    conflict.cite_domain(successors[node])
    conflict.cite_domain(conflict.focus)
    return True


@explains(forbid_cycles)
def explain_cycle(conflict: Conflict, successors: Ints, entered: Ints, constant: int) -> bool:
    return circuit.has_cycle(conflict, successors, len(successors))
