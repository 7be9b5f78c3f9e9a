"""A weighted sum differs from a bound: the last unknown loses one value."""

from modeling.arrays import Ints
from solvers.constraint.backtracking.kinds import CHEAP, propagator
from solvers.constraint.backtracking.store import Store

NONE, SEVERAL = -1, -2


def last_unknown(store: Store, variables: Ints, weights: Ints, bound: int) -> tuple[int, int]:
    """The position of the one variable that is not fixed, and what its term must be for the sum to reach the bound."""
    unknown = NONE
    for k in range(len(variables)):
        if store.is_fixed(variables[k]):
            bound -= int(weights[k]) * store.low(variables[k])
        elif unknown == NONE:
            unknown = k
        else:
            return SEVERAL, 0
    return unknown, bound


@propagator(CHEAP)
def propagate(store: Store, variables: Ints, weights: Ints, bound: int) -> bool:
    unknown, rest = last_unknown(store, variables, weights, bound)
    if unknown < 0:
        return unknown == SEVERAL or rest != 0
    weight = int(weights[unknown])
    if store.narrow[variables[unknown]]:
        store.agenda.retire()
    if abs(weight) == 1:
        return store.remove(variables[unknown], rest * weight)
    return rest % weight != 0 or store.remove(variables[unknown], rest // weight)
