"""`result == items[index]`. The variables are the result, the index and the items.

Arc consistent where the items are fixed, and once the index is.
"""

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking import support
from solvers.constraint.backtracking.agenda import DOMAIN
from solvers.constraint.backtracking.kinds import COSTLY, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.store import BEYOND, Store


@posts(flat.Element)
def post_element(network: Network, definition: flat.Element, target: int) -> None:
    network.add(propagate, (target, *definition.inputs), on=DOMAIN)


@propagator(COSTLY)
def propagate(store: Store, variables: Ints, numbers: Ints, constant: int) -> bool:
    result, index, items = variables[0], variables[1], variables[2:]
    low, high, all_fixed = BEYOND, -BEYOND, True
    for k in range(store.low(index), store.high(index) + 1):
        if not store.contains(index, k):
            continue
        if _may_meet(store, result, items[k]):
            low, high = min(low, store.low(items[k])), max(high, store.high(items[k]))
            all_fixed = all_fixed and store.is_fixed(items[k])
        elif not store.remove(index, k):
            return False
    if not store.within(result, low, high):
        return False
    if store.is_fixed(index):
        item = items[store.low(index)]
        return _confine(store, item, result) and _confine(store, result, item)
    if not all_fixed:
        return True
    support.begin(store, result)
    for k in range(store.low(index), store.high(index) + 1):
        if store.contains(index, k) and store.contains(result, store.low(items[k])):
            support.add(store, store.low(items[k]))
    return support.enforce(store, result)


def _may_meet(store: Store, x: int, y: int) -> bool:
    first, last = max(store.low(x), store.low(y)), min(store.high(x), store.high(y))
    return first < last or (store.contains(x, first) and store.contains(y, first))


def _confine(store: Store, x: int, y: int) -> bool:
    """Keep the values of x that y has."""
    if not store.within(x, store.low(y), store.high(y)):
        return False
    first = store.low(x)
    while store.narrow[x] and first <= store.high(x):
        if not store.keep(x, first, store.window(y, first)):
            return False
        first += 64
    return True
