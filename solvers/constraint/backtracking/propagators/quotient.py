"""`z == x // y` for a positive y, by bounds."""

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.kinds import ARITHMETIC, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.store import BEYOND, Store


@posts(flat.Quotient)
def post_quotient(network: Network, definition: flat.Quotient, target: int) -> None:
    network.add(propagate, (*definition.inputs, target))


@propagator(ARITHMETIC)
def propagate(store: Store, variables: Ints, numbers: Ints, constant: int) -> bool:
    x, y, z = variables[0], variables[1], variables[2]
    low, high, first, last = store.low(x), store.high(x), store.low(y), store.high(y)
    if not store.within(z, min(low // first, low // last), max(high // first, high // last)):
        return False
    least, above = store.low(z), store.high(z) + 1  # least * y <= x < above * y
    if not store.at_least(x, min(_capped_product(least, first), _capped_product(least, last))):
        return False
    if not store.at_most(x, max(_capped_product(above, first), _capped_product(above, last)) - 1):
        return False
    if least > 0 and not store.at_most(y, high // least):
        return False
    return above <= 0 or store.at_least(y, low // above + 1)


def _capped_product(number: int, positive: int) -> int:
    if abs(number) <= BEYOND // positive:
        return number * positive
    return BEYOND if number > 0 else -BEYOND
