"""The successors form one cycle: they differ, and no path of fixed ones may close before it has every node."""

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.agenda import FIXED
from solvers.constraint.backtracking.kinds import COSTLY, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import all_different
from solvers.constraint.backtracking.store import Store


@posts(flat.Circuit)
def post(network: Network, constraint: flat.Circuit) -> None:
    successors = constraint.successors.tolist()
    all_different.post(network, successors, [0] * len(successors))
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
