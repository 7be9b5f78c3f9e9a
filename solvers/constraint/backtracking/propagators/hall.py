"""Bounds consistency for all-different: k variables confined to k consecutive values leave none of them to the rest.

Such values are a Hall interval. To find them all, the variables take the least free value that they can, in the order
of their upper bounds (López-Ortiz and others, 2003). With a negative sign, the values run backwards.
"""

from collections.abc import Sequence

from modeling.arrays import Ints
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.kinds import COSTLY, explains, propagator
from solvers.constraint.backtracking.lists import sort_by
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import windows
from solvers.constraint.backtracking.propagators.mirror import least, most, raise_to
from solvers.constraint.backtracking.store import Store
from solvers.core.primitives import bit, lowest_bit, shift_down

_MOST_VARIABLES = 300
_STEPS_A_VARIABLE = 2


def post(network: Network, variables: Sequence[int], offsets: Sequence[int], values: range) -> None:
    count, words = len(variables), len(values) // 64 + 1  # one more bit, where a scan is sure to end
    for sign, first in ((1, values[0]), (-1, values[-1])) if count <= _MOST_VARIABLES else ():
        numbers = (*(sign * (offset - first) for offset in offsets), *range(count), *[0] * (count + 2 * words))
        network.add(propagate, variables, numbers, sign, cost=_STEPS_A_VARIABLE * count + words)


@propagator(COSTLY, is_redundant=True)
def propagate(store: Store, variables: Ints, numbers: Ints, sign: int) -> bool:
    n = len(variables)
    offsets, order, highs, sets = numbers[:n], numbers[n : 2 * n], numbers[2 * n : 3 * n], numbers[3 * n :]
    sets[:] = 0
    taken, closed = sets[: len(sets) // 2], sets[len(sets) // 2 :]  # closed values lie in a Hall interval
    for k in range(n):
        highs[k] = most(store, variables[k], sign) + int(offsets[k])
    sort_by(order, highs)
    for k in order:
        low, high = least(store, variables[k], sign) + int(offsets[k]), int(highs[k])
        value = _first_outside(taken, low)
        if value > high or not raise_to(store, variables[k], sign, _first_outside(closed, low) - int(offsets[k])):
            return False
        _include(taken, value)
        if _first_outside(taken, value) > high:
            while high >= 0 and _holds(taken, high):
                _include(closed, high)
                high -= 1
    return True


def _first_outside(values: Ints, value: int) -> int:
    while True:
        outside = shift_down(~int(values[value >> 6]), value & 63)
        if outside != 0:
            return value + lowest_bit(outside)
        value = (value | 63) + 1


def _holds(values: Ints, value: int) -> bool:
    return int(values[value >> 6]) >> (value & 63) & 1 == 1


def _include(values: Ints, value: int) -> None:
    values[value >> 6] |= bit(value & 63)


@explains(propagate)
def explain(conflict: Conflict, variables: Ints, numbers: Ints, sign: int) -> bool:
    """Some interval holds more variables than values."""
    for k in range(len(variables)):
        windows.note(conflict, k, variables[k], sign, int(numbers[k]), 1)
    return windows.is_overloaded(conflict, variables, variables[:0], sign)
