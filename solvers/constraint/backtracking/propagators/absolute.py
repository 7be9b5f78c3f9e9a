"""`z == abs(x)`. Arc consistent where x is narrow."""

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.agenda import DOMAIN
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.kinds import ARITHMETIC, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators.mirror import window
from solvers.constraint.backtracking.store import Store


@posts(flat.Absolute)
def post_absolute(network: Network, definition: flat.Absolute, target: int) -> None:
    (x,) = definition.inputs
    words = network.width(x) // 64 + 1 if network.is_narrow(x) else 1
    network.add(propagate, (x, target), on=DOMAIN, cost=4 * words)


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
    first = store.low(x)
    while first <= store.high(x):  # z has no negative values, so x keeps those of z and of -z
        if not store.keep(x, first, store.window(z, first) | window(store, z, -1, first)):
            return False
        first += 64
    first = store.low(z)
    while store.narrow[z] and first <= store.high(z):
        if not store.keep(z, first, store.window(x, first) | window(store, x, -1, first)):
            return False
        first += 64
    return not store.narrow[z] or store.agenda.settle()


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
