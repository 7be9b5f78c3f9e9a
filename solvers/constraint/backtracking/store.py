"""The variables' domains. Each change wakes the propagators that watch for it, and is False if it leaves no value."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Ints
from solvers.constraint.backtracking.agenda import BOUNDS, DOMAIN, FIXED, Agenda
from solvers.constraint.backtracking.trail import Trail
from solvers.core.primitives import (
    highest_bit,
    inlined,
    low_bits,
    lowest_bit,
    out_of_line,
    popcount,
    shift_down,
    shift_up,
    without_lowest,
)

BEYOND = 2**62
"""More than any value."""


@dataclass(frozen=True)
class Store:
    """Cells `2v` and `2v + 1` of the trail are the bounds of variable `v`, and both are always in its domain.

    A narrow variable also has a bit for each value, which counts only between the bounds. A wide one cannot lose a
    value from its middle, so a propagator that removes one must run again when that variable is fixed.
    """

    trail: Trail
    agenda: Agenda
    narrow: NDArray[np.bool_]
    origin: Ints
    """Where the value 0 would be among the bits of the trail's cells."""
    marks: Ints
    """Scratch space for `support`, with a bit for each value of any narrow variable."""
    notes: int
    """The first of the trail's cells in which propagators keep what they know."""

    def recall(self, note: int) -> int:
        return self.trail.get(self.notes + note)

    def remember(self, note: int, value: int) -> None:
        """Until the search backtracks."""
        self.trail.set(self.notes + note, value)

    def low(self, variable: int) -> int:
        return int(self.trail.cells[2 * variable])

    def high(self, variable: int) -> int:
        return int(self.trail.cells[2 * variable + 1])

    def is_fixed(self, variable: int) -> bool:
        return self.low(variable) == self.high(variable)

    @inlined
    def contains(self, variable: int, value: int) -> bool:
        """One test, whose outcome a processor can guess more often than those of three."""
        nearest = min(max(value, self.low(variable)), self.high(variable))
        if not self.narrow[variable]:
            return nearest == value
        place = int(self.origin[variable]) + nearest
        return self.trail.get(place >> 6) >> (place & 63) & int(nearest == value) == 1

    def size(self, variable: int) -> int:
        first, high = self.low(variable), self.high(variable)
        if high - first < 2 or not self.narrow[variable]:
            return high - first + 1
        size = 0
        while first <= high:
            size += popcount(self.window(variable, first))
            first += 64
        return size

    def lows(self) -> Ints:
        """For Python alone. At a solution, these are the values of all variables."""
        return self.trail.cells[: 2 * len(self.narrow) : 2].copy()

    def values(self, variable: int) -> Sequence[int]:
        """For Python alone. A wide variable gives a range."""
        low, high = self.low(variable), self.high(variable)
        if not self.narrow[variable]:
            return range(low, high + 1)
        words = ((first, self.window(variable, first)) for first in range(low, high + 1, 64))
        return tuple(first + k for first, word in words for k in range(min(64, high + 1 - first)) if word >> k & 1)

    @inlined
    def window(self, variable: int, first: int) -> int:
        """A word whose bit `k` tells whether `first + k` is in the domain."""
        low, high = max(self.low(variable), first), min(self.high(variable), first + 63)
        if low > high:
            return 0
        word = low_bits(high - low + 1)
        if self.narrow[variable]:
            word &= self._bits_from(int(self.origin[variable]) + low)
        return shift_up(word, low - first)

    def next_value(self, variable: int, value: int) -> int:
        """The least value from this one on, which lies within the bounds."""
        if not self.narrow[variable]:
            return value
        while True:
            word = self._bits_from(int(self.origin[variable]) + value)
            if word != 0:
                return value + lowest_bit(word)
            value += 64

    def previous_value(self, variable: int, value: int) -> int:
        if not self.narrow[variable]:
            return value
        while True:
            word = self._bits_from(int(self.origin[variable]) + value - 63)
            if word != 0:
                return value - 63 + highest_bit(word)
            value -= 64

    # Most calls change nothing, so the test for that is inlined, and the change itself is not.

    @inlined
    def at_least(self, variable: int, value: int) -> bool:
        return value <= self.low(variable) or self._raise_low(variable, value)

    @inlined
    def at_most(self, variable: int, value: int) -> bool:
        return value >= self.high(variable) or self._lower_high(variable, value)

    @inlined
    def within(self, variable: int, low: int, high: int) -> bool:
        return self.at_least(variable, low) and self.at_most(variable, high)

    def fix(self, variable: int, value: int) -> bool:
        if not self.contains(variable, value):
            return False
        if not self.is_fixed(variable):
            self.trail.set(2 * variable, value)
            self._move_bound(variable, 2 * variable + 1, value)
        return True

    @inlined
    def remove(self, variable: int, value: int) -> bool:
        return not self.contains(variable, value) or self._take_out(variable, value)

    @inlined
    def keep(self, variable: int, first: int, kept: int) -> bool:
        """Remove the values of a window whose bits are clear in `kept`. The variable is narrow."""
        lost = self.window(variable, first) & ~kept
        return lost == 0 or self._take_out_all(variable, first, lost)

    @out_of_line
    def _raise_low(self, variable: int, value: int) -> bool:
        if value > self.high(variable):
            return False
        self._move_bound(variable, 2 * variable, self.next_value(variable, value))
        return True

    @out_of_line
    def _lower_high(self, variable: int, value: int) -> bool:
        if value < self.low(variable):
            return False
        self._move_bound(variable, 2 * variable + 1, self.previous_value(variable, value))
        return True

    @out_of_line
    def _take_out(self, variable: int, value: int) -> bool:
        if value == self.low(variable):
            return self.at_least(variable, value + 1)
        if value == self.high(variable):
            return self.at_most(variable, value - 1)
        if self.narrow[variable]:
            self._flip_bits(int(self.origin[variable]) + value, 1)
            self.agenda.announce(variable, DOMAIN)
        return True

    @out_of_line
    def _take_out_all(self, variable: int, first: int, lost: int) -> bool:
        low, high, least, most = self.low(variable), self.high(variable), lowest_bit(lost), highest_bit(lost)
        loses_low, loses_high = first + least == low, first + most == high
        if loses_low and loses_high and lost == self.window(variable, first):
            return False
        self._flip_bits(int(self.origin[variable]) + first + least, shift_down(lost, least))
        if loses_low:
            self.trail.set(2 * variable, self.next_value(variable, low))
        if loses_low or loses_high:
            self._move_bound(variable, 2 * variable + 1, self.previous_value(variable, high))
        else:
            self.agenda.announce(variable, DOMAIN)
        return True

    def _take_out_each(self, variable: int, first: int, lost: int) -> bool:
        """The same, for a store that has to see each value go."""
        while lost != 0:
            if not self.remove(variable, first + lowest_bit(lost)):
                return False
            lost = without_lowest(lost)
        return True

    @inlined
    def _move_bound(self, variable: int, cell: int, value: int) -> None:
        self.trail.set(cell, value)
        self.agenda.announce(variable, FIXED if self.is_fixed(variable) else BOUNDS)

    def _flip_bits(self, place: int, bits: int) -> None:
        cell, skipped = place >> 6, place & 63
        self.trail.set(cell, self.trail.get(cell) ^ shift_up(bits, skipped))
        following = shift_down(shift_down(bits, 1), 63 - skipped)
        if following != 0:
            self.trail.set(cell + 1, self.trail.get(cell + 1) ^ following)

    def _bits_from(self, place: int) -> int:
        """64 bits, some of which may belong to other variables."""
        cell, skipped = place >> 6, place & 63
        following = shift_up(shift_up(self.trail.get(cell + 1), 1), 63 - skipped)
        return shift_down(self.trail.get(cell), skipped) | following
