"""The values `variable + offset` differ: once one is fixed, the others lose it."""

from collections.abc import Sequence
from itertools import combinations

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.agenda import FIXED
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.clause_learning.implications import NOBODY
from solvers.constraint.backtracking.kinds import CHEAP, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import edge_finding, hall, linear, pigeonhole
from solvers.constraint.backtracking.store import Store


@posts(flat.AllDifferent)
def post_all_different(network: Network, constraint: flat.AllDifferent) -> None:
    post(network, constraint.variables.tolist(), constraint.offsets.tolist())


def post(network: Network, variables: Sequence[int], offsets: Sequence[int]) -> None:
    terms = list(zip(variables, offsets, strict=True))
    if len(set(terms)) < len(terms):
        linear.post_false(network)
    elif network.cascades:
        network.add_for_each(propagate, variables, offsets, on=FIXED)
        if network.strength == "global" and len(terms) > 2:
            _post_counting(network, variables, offsets)
    else:
        for (x, a), (y, b) in combinations(terms, 2):
            if x != y:
                linear.post(network, (x, y), (1, -1), "!=", b - a)


def _post_counting(network: Network, variables: Sequence[int], offsets: Sequence[int]) -> None:
    first = min(network.low[variable] + offset for variable, offset in zip(variables, offsets, strict=True))
    last = max(network.high[variable] + offset for variable, offset in zip(variables, offsets, strict=True))
    if last - first >= network.widest_narrow:
        edge_finding.post(network, variables, [network.new_helper(1, 1)] * len(variables), offsets)
        return
    pigeonhole.post(network, variables, offsets, range(first, last + 1))
    if last - first >= len(variables):  # with no value to spare, Hall intervals add little
        hall.post(network, variables, offsets, range(first, last + 1))


@propagator(CHEAP)
def propagate(store: Store, variables: Ints, offsets: Ints, position: int) -> bool:
    if not store.is_fixed(variables[position]):
        return True
    taken = store.low(variables[position]) + int(offsets[position])
    for k in range(len(variables)):
        if k != position and not store.remove(variables[k], taken - int(offsets[k])):
            return False
    return True


@explains(propagate)
def explain(conflict: Conflict, variables: Ints, offsets: Ints, position: int) -> bool:
    own, other = variables[position], conflict.focus
    if other == NOBODY or not (conflict.is_fixed(own) and conflict.is_fixed(other)):
        return False
    offset = conflict.low(own) + int(offsets[position]) - conflict.low(other)
    for k in range(len(variables)):
        if k != position and variables[k] == other and offsets[k] == offset:
            conflict.cite_value(own)
            conflict.cite_value(other)
            return True
    return False
