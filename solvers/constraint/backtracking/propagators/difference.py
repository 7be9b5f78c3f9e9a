"""`x + y - z == c`, `x - z == c` and `x - z <= c`. These sums are the commonest, so they have propagators of their own.

Once a variable is fixed, one of the others is the last shifted or reflected, and domains are compared a word at a time.
"""

from collections.abc import Sequence

from modeling.arrays import Ints
from modeling.constraints.flat import Relation
from solvers.constraint.backtracking.agenda import BOUNDS, DOMAIN, NOTHING
from solvers.constraint.backtracking.kinds import ARITHMETIC, explains, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import linear
from solvers.constraint.backtracking.propagators.mirror import least, most, window
from solvers.constraint.backtracking.store import Store
from solvers.core.primitives import inlined


def suits(variables: Sequence[int], weights: Sequence[int], relation: Relation) -> bool:
    return len(set(variables)) == len(variables) <= (3 if relation == "==" else 2) and set(weights) == {1, -1}


def post(network: Network, variables: Sequence[int], weights: Sequence[int], relation: Relation, bound: int) -> None:
    sign = sum(weights) or 1
    z = weights.index(-sign)
    ordered, signs = (*variables[:z], *variables[z + 1 :], variables[z]), (1, 1, -1)[-len(variables) :]
    if relation == "==":
        network.add(equal, ordered, signs, sign * bound, on=DOMAIN)
    else:
        network.add(at_most, ordered, signs, bound)


@propagator(ARITHMETIC)
def at_most(store: Store, variables: Ints, weights: Ints, bound: int) -> bool:
    x, z = variables[0], variables[1]
    if store.high(x) - store.low(z) <= bound:
        return store.agenda.retire()
    return store.at_least(z, store.low(x) - bound) and store.at_most(x, store.high(z) + bound) and store.agenda.settle()


@propagator(ARITHMETIC)
def equal(store: Store, variables: Ints, weights: Ints, bound: int) -> bool:
    x, y, z = variables[0], variables[1], variables[len(variables) - 1]
    if len(variables) == 2:
        return shift(store, x, z, -bound)
    if store.is_fixed(x):
        return shift(store, y, z, store.low(x) - bound)
    if store.is_fixed(y):
        return shift(store, x, z, store.low(y) - bound)
    if store.is_fixed(z):
        return _match(store, x, -1, y, store.low(z) + bound)
    store.agenda.listen_for(BOUNDS)  # holes do not matter while all three are open
    changes = -1
    while changes != store.agenda.changes:  # only a bound that skips a hole makes work for another round
        changes = store.agenda.changes
        if not (
            store.within(z, store.low(x) + store.low(y) - bound, store.high(x) + store.high(y) - bound)
            and store.within(x, store.low(z) - store.high(y) + bound, store.high(z) - store.low(y) + bound)
            and store.within(y, store.low(z) - store.high(x) + bound, store.high(z) - store.low(x) + bound)
        ):
            return False
    return store.agenda.settle()


def shift(store: Store, x: int, z: int, gap: int) -> bool:
    """Make `z == x + gap` arc consistent, as the whole work of a propagator."""
    return _match(store, x, 1, z, gap)


@inlined
def _match(store: Store, x: int, sign: int, z: int, gap: int) -> bool:
    """`z == sign * x + gap`."""
    agenda = store.agenda
    if store.is_fixed(x):
        return agenda.retire() and store.fix(z, sign * store.low(x) + gap)
    if store.is_fixed(z):
        return agenda.retire() and store.fix(x, sign * (store.low(z) - gap))
    if not (
        store.within(z, least(store, x, sign) + gap, most(store, x, sign) + gap)
        and store.within(x, least(store, z, sign) - sign * gap, most(store, z, sign) - sign * gap)
    ):
        return False
    if not (store.narrow[x] and store.narrow[z]):
        return True
    first, last = store.low(z), store.high(z)
    while first <= last:
        own, other = store.window(z, first), window(store, x, sign, first - gap)
        if own != other:
            start = first - gap if sign > 0 else gap - first - 63
            if not (store.keep(z, first, other) and store.keep(x, start, window(store, z, sign, start + sign * gap))):
                return False
        first += 64
    agenda.listen_for(NOTHING if store.is_fixed(x) else DOMAIN)
    return agenda.settle()


explains(at_most)(linear.explain_at_most)
explains(equal)(linear.explain_equal)
