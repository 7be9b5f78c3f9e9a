"""`x + y - z == c`, `x - z == c` and `x - z <= c`. These sums are the commonest, so they have propagators of their own.

Once a variable is fixed, one of the others is the last shifted or reflected, and domains are compared a word at a time.
"""

import numpy as np

from modeling.arrays import Bools, Ints
from modeling.constraints.flat import Linear
from solvers.constraint.backtracking.agenda import BOUNDS, DOMAIN, NOTHING
from solvers.constraint.backtracking.kinds import ARITHMETIC, explains, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import linear
from solvers.constraint.backtracking.propagators.mirror import least, most, window
from solvers.constraint.backtracking.store import Store
from solvers.core.primitives import inlined


def suits(block: Linear) -> Bools:
    """For each row."""
    weights, terms = block.coefficients, block.variables.shape[1]
    is_short = terms <= (3 if block.relation == "==" else 2)
    has_both_signs = (np.abs(weights) == 1).all(axis=1) & (np.abs(weights.sum(axis=1)) < terms)
    are_distinct = np.diff(np.sort(block.variables)).all(axis=1)
    return np.asarray(is_short & has_both_signs & are_distinct)


def post(network: Network, block: Linear) -> None:
    """Each row is turned so that one weight is -1, and its variable is put last."""
    sign = np.where(block.coefficients.sum(axis=1) < 0, -1, 1)
    weights = block.coefficients * sign[:, None]
    order = np.arange(len(sign))[:, None], np.argsort(-weights, kind="stable")
    propagate, event = (equal, DOMAIN) if block.relation == "==" else (at_most, BOUNDS)
    network.add_rows(propagate, block.variables[order], weights[order], sign * block.bounds, on=event)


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
