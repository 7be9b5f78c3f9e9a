"""`forward[i] == j` exactly when `backward[j] == i`. The variables are the one and then the other."""

import numpy as np

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.agenda import DOMAIN
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.kinds import ARITHMETIC, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.store import Store


@posts(flat.Inverse)
def post(network: Network, constraint: flat.Inverse) -> None:
    network.add_for_each(propagate, np.concatenate([constraint.forward, constraint.backward])[None], on=DOMAIN)


@propagator(ARITHMETIC)
def propagate(store: Store, variables: Ints, numbers: Ints, position: int) -> bool:
    n = len(variables) // 2
    own, index = variables[position], position if position < n else position - n
    others = variables[n:] if position < n else variables[:n]
    if not store.within(own, 0, n - 1):
        return False
    for value in range(n):
        if not store.contains(own, value) and not store.remove(others[value], index):
            return False
    return not store.is_fixed(own) or store.fix(others[store.low(own)], index)


@explains(propagate)
def explain(conflict: Conflict, variables: Ints, numbers: Ints, position: int) -> bool:
    """One of a pair points to the other, which cannot point back."""
    n = len(variables) // 2
    own, index = variables[position], position if position < n else position - n
    others = variables[n:] if position < n else variables[:n]
    for value in range(n):
        if others[value] == conflict.focus and (
            _is_one_sided(conflict, others[value], index, own, value)
            or _is_one_sided(conflict, own, value, others[value], index)
        ):
            return True
    return False


def _is_one_sided(conflict: Conflict, x: int, value: int, y: int, back: int) -> bool:
    if not conflict.is_fixed(x) or conflict.low(x) != value or conflict.contains(y, back):
        return False
    conflict.cite_value(x)
    conflict.cite_without(y, back)
    return True
