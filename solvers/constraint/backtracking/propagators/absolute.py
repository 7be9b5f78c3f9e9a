"""`z == abs(x)`. Arc consistent where x is narrow."""

from modeling.arrays import Ints
from solvers.constraint.backtracking.propagators.support import Support
from solvers.constraint.backtracking.store import Store


def propagate(store: Store, variables: Ints, support: Support) -> bool:
    x, z = variables[0], variables[1]
    if not store.within(z, max(0, store.low(x), -store.high(x)), max(-store.low(x), store.high(x))):
        return False
    least, most = store.low(z), store.high(z)
    if not store.within(x, least if store.low(x) > -least else -most, -least if store.high(x) < least else most):
        return False
    if not store.narrow[x]:
        return True
    for value in range(store.low(x), store.high(x) + 1):
        if not store.contains(z, abs(value)) and not store.remove(x, value):
            return False
    support.begin(store, z)
    for value in range(store.low(x), store.high(x) + 1):
        if store.contains(x, value):
            support.add(abs(value))
    return support.enforce(store, z)
