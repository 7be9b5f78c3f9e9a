"""`result == items[index]`. The variables are the result, the index and the items.

Arc consistent where the items are fixed, and once the index is.
"""

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking import support
from solvers.constraint.backtracking.agenda import DOMAIN
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.clause_learning.implications import ROOT
from solvers.constraint.backtracking.kinds import COSTLY, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import difference
from solvers.constraint.backtracking.store import BEYOND, Store


@posts(flat.Element)
def post_element(network: Network, definition: flat.Element, target: int) -> None:
    network.add(propagate, (target, *definition.inputs), on=DOMAIN)


@propagator(COSTLY)
def propagate(store: Store, variables: Ints, numbers: Ints, constant: int) -> bool:
    result, index, items = variables[0], variables[1], variables[2:]
    if store.is_fixed(index):
        return difference.shift(store, items[store.low(index)], result, 0)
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
    if store.is_fixed(index) or not all_fixed:
        return True
    support.begin(store, result)
    for k in range(store.low(index), store.high(index) + 1):
        if store.contains(index, k) and store.contains(result, store.low(items[k])):
            support.add(store, store.low(items[k]))
    return support.enforce(store, result)


def _may_meet(store: Store, x: int, y: int) -> bool:
    first, last = max(store.low(x), store.low(y)), min(store.high(x), store.high(y))
    return first < last or (store.contains(x, first) and store.contains(y, first))


@explains(propagate)
def explain(conflict: Conflict, variables: Ints, numbers: Ints, constant: int) -> bool:
    """Each item is either not indexed, or has no value in common with the result."""
    result, index, items = variables[0], variables[1], variables[2:]
    if conflict.is_fixed(index):
        conflict.cite_value(index)
        return _are_apart(conflict, result, items[conflict.low(index)])
    for k in range(conflict.given_low(index), conflict.given_high(index) + 1):
        if _are_given_apart(conflict, result, items[k]):
            continue
        if not conflict.contains(index, k):
            conflict.cite_without(index, k)
        elif not _are_apart(conflict, result, items[k]):
            return False
    return True


def _are_given_apart(conflict: Conflict, x: int, y: int) -> bool:
    first = max(conflict.given_low(x), conflict.given_low(y))
    last = min(conflict.given_high(x), conflict.given_high(y))
    return first > last or (first == last and min(conflict.lost_at(x, first), conflict.lost_at(y, first)) == ROOT)


def _are_apart(conflict: Conflict, x: int, y: int) -> bool:
    if _lacks_given(conflict, x, y) or _lacks_given(conflict, y, x):
        return True
    if conflict.cite_overtaking(x, y, 1, 0) or conflict.cite_overtaking(x, y, -1, 0):
        return True
    first, last = max(conflict.low(x), conflict.low(y)), min(conflict.high(x), conflict.high(y))
    conflict.cite_at_least(x if conflict.low(x) == first else y, first)
    conflict.cite_at_most(x if conflict.high(x) == last else y, last)
    for value in range(first, last + 1):
        loser = x if conflict.lost_at(x, value) < conflict.lost_at(y, value) else y
        if conflict.contains(loser, value):
            return False
        conflict.cite_without(loser, value)
    return True


def _lacks_given(conflict: Conflict, x: int, y: int) -> bool:
    """Whether the value of y is given, and x lacks it."""
    value = conflict.given_low(y)
    if value < conflict.given_high(y) or conflict.contains(x, value):
        return False
    conflict.cite_without(x, value)
    return True
