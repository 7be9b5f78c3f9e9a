"""`z == x * y`, by bounds."""

import math

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.kinds import ARITHMETIC, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.store import Store


@posts(flat.Product)
def post_product(network: Network, definition: flat.Product, target: int) -> None:
    network.add(propagate, (*definition.inputs, target))


@propagator(ARITHMETIC)
def propagate(store: Store, variables: Ints, numbers: Ints, constant: int) -> bool:
    x, y, z = variables[0], variables[1], variables[2]
    a, b = store.low(x) * store.low(y), store.low(x) * store.high(y)
    c, d = store.high(x) * store.low(y), store.high(x) * store.high(y)
    if not store.within(z, min(a, b, c, d), max(a, b, c, d)):
        return False
    if x == y and not _take_root(store, x, z):
        return False
    return _divide(store, x, y, z) and _divide(store, y, x, z)


def _take_root(store: Store, x: int, z: int) -> bool:
    """Division alone would creep towards a square root. These bounds allow for rounding, and division does the rest."""
    if not store.at_least(z, 0):
        return False
    least, most = int(math.sqrt(store.low(z))) - 1, int(math.sqrt(store.high(z))) + 1
    return store.within(x, least if store.low(x) > -least else -most, -least if store.high(x) < least else most)


def _divide(store: Store, x: int, y: int, z: int) -> bool:
    """Narrow x to `z / y`."""
    if not store.contains(z, 0) and not store.remove(y, 0):
        return False
    low, high, first, last = store.low(z), store.high(z), store.low(y), store.high(y)
    if first <= 0 <= last:
        if store.contains(z, 0) and store.contains(y, 0):
            return True
        largest = max(abs(low), abs(high))
        return store.within(x, -largest, largest)
    if last < 0:
        low, high, first, last = -high, -low, -last, -first
    return store.within(x, -max(-low // first, -low // last), max(high // first, high // last))


@explains(propagate)
def explain(conflict: Conflict, variables: Ints, numbers: Ints, constant: int) -> bool:
    """With no negative factor: z is below the product of their least values, or above that of their most."""
    x, y, z = variables[0], variables[1], variables[2]
    if conflict.low(x) < 0 or conflict.low(y) < 0:
        return False
    least, most = conflict.low(x) * conflict.low(y), conflict.high(x) * conflict.high(y)
    if conflict.high(z) < least:
        conflict.cite_at_least(x, conflict.low(x))
        conflict.cite_at_least(y, conflict.low(y))
        conflict.cite_at_most(z, least - 1)
        return True
    if conflict.low(z) <= most:
        return False
    conflict.cite_at_least(z, most + 1)
    zero = x if conflict.high(x) == 0 else y
    for factor in variables[:2]:
        if most > 0 or factor == zero:
            conflict.cite_at_least(factor, 0)
            conflict.cite_at_most(factor, conflict.high(factor))
    return True
