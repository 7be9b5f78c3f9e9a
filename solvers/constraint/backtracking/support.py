"""Gather the values of one variable that have support, and then remove the others."""

from solvers.constraint.backtracking.store import BEYOND, Store
from solvers.core.primitives import bit

# The store's `marks` hold these three, and then a bit for each value from the first on. All are clear between uses.
_FIRST, _LEAST, _MOST, _BITS = range(4)


def begin(store: Store, variable: int) -> None:
    store.marks[_FIRST], store.marks[_LEAST], store.marks[_MOST] = store.low(variable), BEYOND, -BEYOND


def add(store: Store, value: int) -> None:
    """The value lies within the variable's bounds."""
    marks = store.marks
    marks[_LEAST], marks[_MOST] = min(int(marks[_LEAST]), value), max(int(marks[_MOST]), value)
    offset = value - int(marks[_FIRST])
    if _BITS + (offset >> 6) < len(marks):
        marks[_BITS + (offset >> 6)] |= bit(offset & 63)


def enforce(store: Store, variable: int) -> bool:
    first, most, bits = int(store.marks[_FIRST]), int(store.marks[_MOST]), store.marks[_BITS:]
    alive = store.within(variable, int(store.marks[_LEAST]), most)
    for word in range(min(((most - first) >> 6) + 1, len(bits))):
        if alive and store.narrow[variable]:
            alive = store.keep(variable, first + 64 * word, int(bits[word]))
        bits[word] = 0
    return alive
