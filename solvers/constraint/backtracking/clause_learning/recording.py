"""A store that notes each change in the implication graph. The propagators are compiled for it apart."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from solvers.constraint.backtracking.agenda import DOMAIN
from solvers.constraint.backtracking.clause_learning.implications import (
    BY_BOUNDS,
    BY_HOLES,
    BY_VALUE,
    Implications,
    implications_of,
    key_of,
)
from solvers.constraint.backtracking.decisions import ABOVE, AT_MOST, EQUAL, UNEQUAL
from solvers.constraint.backtracking.store import Store
from solvers.core.primitives import out_of_line


@dataclass(frozen=True)
class RecordingStore(Store):
    """An event says just what its cause asked for. What follows within the domain is an event of its own."""

    graph: Implications
    by_value: NDArray[np.bool_]
    """Whether `==` and `!=` are predicates of a variable. A wide one, or one with two values, has only bounds."""

    @out_of_line
    def _raise_low(self, variable: int, value: int) -> bool:
        if value > self.high(variable):
            return self._empty(variable)
        self.graph.record(key_of(variable, ABOVE), value - 1, self.low(variable), self.graph.cause)
        self._raise_past_holes(variable, value)
        return True

    @out_of_line
    def _lower_high(self, variable: int, value: int) -> bool:
        if value < self.low(variable):
            return self._empty(variable)
        self.graph.record(key_of(variable, AT_MOST), value, self.high(variable), self.graph.cause)
        self._lower_past_holes(variable, value)
        return True

    def fix(self, variable: int, value: int) -> bool:
        if not self.contains(variable, value):
            return self._empty(variable)
        low, high, graph = self.low(variable), self.high(variable), self.graph
        if low == high or not self.by_value[variable]:
            return self.within(variable, value, value)
        graph.record(key_of(variable, EQUAL), value, value, graph.cause)
        if low < value:
            graph.record(key_of(variable, ABOVE), value - 1, low, BY_VALUE)
        if value < high:
            graph.record(key_of(variable, AT_MOST), value, high, BY_VALUE)
        self.trail.set(2 * variable, value)
        self._move_bound(variable, 2 * variable + 1, value)
        return True

    @out_of_line
    def _take_out(self, variable: int, value: int) -> bool:
        low, high = self.low(variable), self.high(variable)
        if low == high or not self.by_value[variable]:
            return self.within(variable, low + int(value == low), high - int(value == high))
        self.graph.record(key_of(variable, UNEQUAL), value, value, self.graph.cause)
        self._flip_bits(int(self.origin[variable]) + value, 1)
        if value == low:
            self._raise_past_holes(variable, value)
        elif value == high:
            self._lower_past_holes(variable, value)
        else:
            self.agenda.announce(variable, DOMAIN)
        return True

    @out_of_line
    def _take_out_all(self, variable: int, first: int, lost: int) -> bool:
        return self._take_out_each(variable, first, lost)

    def has_hole(self, variable: int, value: int) -> bool:
        """Whether a value of the starting range was removed by itself, and not by a bound."""
        place = int(self.origin[variable]) + value
        return bool(self.by_value[variable]) and self.trail.get(place >> 6) >> (place & 63) & 1 == 0

    def _raise_past_holes(self, variable: int, value: int) -> None:
        low = self.next_value(variable, value)
        if low > value:
            self.graph.record(key_of(variable, ABOVE), low - 1, value, BY_HOLES)
        self._settle(variable, 2 * variable, low)

    def _lower_past_holes(self, variable: int, value: int) -> None:
        high = self.previous_value(variable, value)
        if high < value:
            self.graph.record(key_of(variable, AT_MOST), high, value, BY_HOLES)
        self._settle(variable, 2 * variable + 1, high)

    def _settle(self, variable: int, cell: int, value: int) -> None:
        self._move_bound(variable, cell, value)
        if self.by_value[variable] and self.is_fixed(variable):
            self.graph.record(key_of(variable, EQUAL), value, value, BY_BOUNDS)

    def _empty(self, variable: int) -> bool:
        self.graph.emptied = variable
        return False


def recording(store: Store) -> RecordingStore:
    count = len(store.narrow)
    low, high = store.trail.cells[: 2 * count].reshape(-1, 2).T
    return RecordingStore(**vars(store), graph=implications_of(count), by_value=store.narrow & (high - low > 1))
