"""Memory that can be taken back."""

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Ints


@dataclass
class Trail:
    """Cells, and a log of what they held. A cell is logged once a level, however often it changes."""

    cells: Ints
    logged_at: Ints
    log: Ints
    """Rows of a cell, its old value and its old `logged_at`."""
    height: int = 1
    level: int = 0
    """The height at which this level began. At the root it is 0, so nothing is logged."""

    def get(self, cell: int) -> int:
        return int(self.cells[cell])

    def set(self, cell: int, value: int) -> None:
        if self.logged_at[cell] < self.level:
            height = self.height
            self.log[height, 0] = cell
            self.log[height, 1] = self.cells[cell]
            self.log[height, 2] = self.logged_at[cell]
            self.logged_at[cell] = height
            self.height = height + 1
        self.cells[cell] = value

    def mark(self) -> int:
        """Begin a level."""
        self.level = self.height
        return self.level

    def undo(self, mark: int) -> None:
        """Go back to the beginning of the marked level."""
        for row in range(self.height - 1, mark - 1, -1):
            cell = self.log[row, 0]
            self.cells[cell] = self.log[row, 1]
            self.logged_at[cell] = self.log[row, 2]
        self.height = self.level = mark

    def at_root(self, cell: int) -> int:
        """What the cell held before the first level."""
        row, value = int(self.logged_at[cell]), self.get(cell)
        while row > 0:
            row, value = int(self.log[row, 2]), int(self.log[row, 1])
        return value

    def has_room(self) -> bool:
        """Whether one more level is sure to fit."""
        return self.height + len(self.cells) <= len(self.log)

    def make_room(self) -> None:
        if not self.has_room():
            self.log = np.concatenate([self.log, self.log])

    def reset(self, cells: Ints) -> None:
        self.cells[:] = cells
        self.logged_at[:] = 0
        self.height, self.level = 1, 0


def trail_of(cells: Ints) -> Trail:
    return Trail(cells, np.zeros_like(cells), np.empty((4 * len(cells) + 1, 3), np.int64))
