"""`z == abs(x)`. Arc consistent where x is narrow."""

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking import support
from solvers.constraint.backtracking.agenda import DOMAIN
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.kinds import ARITHMETIC, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.store import Store


@posts(flat.Absolute)
def post_absolute(network: Network, definition: flat.Absolute, target: int) -> None:
    (x,) = definition.inputs
    values_scanned = network.width(x) if network.is_narrow(x) else 1
    network.add(propagate, (x, target), on=DOMAIN, cost=values_scanned)


@propagator(ARITHMETIC)
def propagate(store: Store, variables: Ints, numbers: Ints, constant: int) -> bool:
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
            support.add(store, abs(value))
    return support.enforce(store, z)


@explains(propagate)
def explain(conflict: Conflict, variables: Ints, numbers: Ints, constant: int) -> bool:
    x, z = variables[0], variables[1]
    size, least, most = abs(conflict.low(x)), conflict.low(z), conflict.high(z)
    if conflict.given_low(x) == conflict.given_high(x) and not conflict.contains(z, size):
        conflict.cite_without(z, size)
        return True
    if least == most and not conflict.contains(x, least) and not conflict.contains(x, -least):
        conflict.cite_value(z)
        conflict.cite_without(x, least)
        conflict.cite_without(x, -least)
        return True
    if conflict.low(x) > most or conflict.high(x) < -most:
        conflict.cite_least(x, 1 if conflict.low(x) > most else -1, most + 1)
        conflict.cite_at_most(z, most)
        return True
    if conflict.low(x) <= -least or conflict.high(x) >= least:
        return False
    conflict.cite_at_least(z, least)
    conflict.cite_at_least(x, 1 - least)
    conflict.cite_at_most(x, least - 1)
    return True
