"""Gather the values of one variable that have support, and then remove the others."""

from dataclasses import dataclass

from modeling.arrays import Ints
from solvers.constraint.backtracking.store import BEYOND, Store
from solvers.core.primitives import bit


@dataclass
class Support:
    marks: Ints
    """A bit for each value from `first` on, enough for any narrow variable. All are clear between uses."""
    first: int = 0
    least: int = 0
    most: int = 0

    def begin(self, store: Store, variable: int) -> None:
        self.first, self.least, self.most = store.low(variable), BEYOND, -BEYOND

    def add(self, value: int) -> None:
        """The value lies within the variable's bounds."""
        self.least, self.most = min(self.least, value), max(self.most, value)
        offset = value - self.first
        if offset >> 6 < len(self.marks):
            self.marks[offset >> 6] |= bit(offset & 63)

    def enforce(self, store: Store, variable: int) -> bool:
        alive = store.within(variable, self.least, self.most)
        for word in range(min(((self.most - self.first) >> 6) + 1, len(self.marks))):
            if alive and store.narrow[variable]:
                alive = store.keep(variable, self.first + 64 * word, int(self.marks[word]))
            self.marks[word] = 0
        return alive
