"""What the search assumes on its way down."""

from typing import NamedTuple

from solvers.constraint.backtracking.store import Store

EQUAL, UNEQUAL, AT_MOST, ABOVE = range(4)
SYMBOLS = ("==", "!=", "<=", ">")


class Decision(NamedTuple):
    variable: int
    relation: int
    value: int

    def negated(self) -> "Decision":
        return self._replace(relation=opposite(self.relation))


def opposite(relation: int) -> int:
    return relation ^ 1


def impose(store: Store, variable: int, relation: int, value: int) -> bool:
    if relation == EQUAL:
        return store.fix(variable, value)
    if relation == UNEQUAL:
        return store.remove(variable, value)
    return store.at_most(variable, value) if relation == AT_MOST else store.at_least(variable, value + 1)


def holds(store: Store, variable: int, relation: int, value: int) -> bool:
    if relation == EQUAL:
        return store.low(variable) == value and store.high(variable) == value
    if relation == UNEQUAL:
        return not store.contains(variable, value)
    return store.high(variable) <= value if relation == AT_MOST else store.low(variable) > value
