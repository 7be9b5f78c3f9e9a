"""`x + y - z` or `x - z` is a constant. These are the commonest equations, so they have their own propagator.

Once x or y is fixed, z is the other one shifted, and whole words of their domains are compared at a time.
"""

from collections.abc import Sequence

from modeling.arrays import Ints
from solvers.constraint.backtracking.agenda import BOUNDS, DOMAIN, NOTHING
from solvers.constraint.backtracking.kinds import ARITHMETIC, explains, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import linear
from solvers.constraint.backtracking.store import Store


def suits(variables: Sequence[int], weights: Sequence[int]) -> bool:
    return len(weights) <= 3 and set(weights) == {1, -1} and len(set(variables)) == len(variables)


def post(network: Network, variables: Sequence[int], weights: Sequence[int], bound: int) -> None:
    sign = sum(weights) or 1
    z = weights.index(-sign)
    ordered = (*variables[:z], *variables[z + 1 :], variables[z])
    network.add(propagate, ordered, (1, 1, -1)[-len(variables) :], sign * bound, on=DOMAIN)


@propagator(ARITHMETIC)
def propagate(store: Store, variables: Ints, weights: Ints, bound: int) -> bool:
    x, y, z = variables[0], variables[1], variables[len(variables) - 1]
    if len(variables) == 2:
        return shift(store, x, z, -bound)
    if store.is_fixed(x):
        return shift(store, y, z, store.low(x) - bound)
    if store.is_fixed(y):
        return shift(store, x, z, store.low(y) - bound)
    if store.is_fixed(z):
        return linear.equal(store, variables, weights, bound)
    store.agenda.listen_for(BOUNDS)  # holes do not matter while all three are open
    return (
        store.within(z, store.low(x) + store.low(y) - bound, store.high(x) + store.high(y) - bound)
        and store.within(x, store.low(z) - store.high(y) + bound, store.high(z) - store.low(y) + bound)
        and store.within(y, store.low(z) - store.high(x) + bound, store.high(z) - store.low(x) + bound)
    )


def shift(store: Store, x: int, z: int, gap: int) -> bool:
    """Make `z == x + gap` arc consistent, as the whole work of a propagator."""
    low, high, agenda = store.low(x), store.high(x), store.agenda
    if low == high:
        return agenda.retire() and store.fix(z, low + gap)
    if store.is_fixed(z):
        return agenda.retire() and store.fix(x, store.low(z) - gap)
    if not (store.narrow[x] and store.narrow[z]):
        return store.within(z, low + gap, high + gap) and store.within(x, store.low(z) - gap, store.high(z) - gap)
    if not (store.within(z, low + gap, high + gap) and store.within(x, store.low(z) - gap, store.high(z) - gap)):
        return False
    first = store.low(z) - gap
    while first <= high:
        own, other = store.window(x, first), store.window(z, first + gap)
        if own != other and not (store.keep(x, first, other) and store.keep(z, first + gap, own)):
            return False
        first += 64
    agenda.listen_for(NOTHING if store.is_fixed(x) else DOMAIN)
    return agenda.settle()


explains(propagate)(linear.explain_equal)
