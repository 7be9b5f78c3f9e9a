"""Bounds and values of `sign * variable`, so that a rule written for one direction serves both."""

from solvers.constraint.backtracking.store import Store
from solvers.core.primitives import inlined, low_bits, shift_down, shift_up


def least(store: Store, variable: int, sign: int) -> int:
    return store.low(variable) if sign > 0 else -store.high(variable)


def most(store: Store, variable: int, sign: int) -> int:
    return store.high(variable) if sign > 0 else -store.low(variable)


@inlined
def raise_to(store: Store, variable: int, sign: int, value: int) -> bool:
    return store.at_least(variable, value) if sign > 0 else store.at_most(variable, -value)


@inlined
def lower_to(store: Store, variable: int, sign: int, value: int) -> bool:
    return raise_to(store, variable, -sign, -value)


@inlined
def window(store: Store, variable: int, sign: int, first: int) -> int:
    return store.window(variable, first) if sign > 0 else _reversed(store.window(variable, -first - 63))


def _reversed(word: int) -> int:
    """The bits in the opposite order, by swapping halves, then quarters, and so on."""
    mask = low_bits(32)
    for step in range(6):
        width = 32 >> step
        word = shift_down(word, width) & mask | shift_up(word & mask, width)
        mask ^= shift_up(mask, width >> 1)
    return word
