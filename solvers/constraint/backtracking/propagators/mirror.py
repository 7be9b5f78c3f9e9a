"""Bounds of `sign * variable`, so that a rule written for one direction serves both."""

from solvers.constraint.backtracking.store import Store


def least(store: Store, variable: int, sign: int) -> int:
    return store.low(variable) if sign > 0 else -store.high(variable)


def most(store: Store, variable: int, sign: int) -> int:
    return store.high(variable) if sign > 0 else -store.low(variable)


def raise_to(store: Store, variable: int, sign: int, value: int) -> bool:
    return store.at_least(variable, value) if sign > 0 else store.at_most(variable, -value)


def lower_to(store: Store, variable: int, sign: int, value: int) -> bool:
    return raise_to(store, variable, -sign, -value)
