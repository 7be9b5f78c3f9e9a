"""Records the top of a search tree, for `--trace`."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Floats
from modeling.limits import SEARCH_DEPTH
from solvers.core.primitives import copy_into
from solvers.core.trace import MOST_NODES

PLY, MOVE, SCORE, ALPHA, BETA = range(5)


@dataclass
class Log:
    """A row for each node but the root, after those of its children. When it is full, the deepest level is dropped."""

    rows: Floats
    plies: int
    """Down to here, nothing is missing."""
    count: int = 0

    @staticmethod
    def empty(is_on: bool) -> Log:
        return Log(np.zeros((MOST_NODES * is_on, 5)), SEARCH_DEPTH * is_on)

    def clear(self) -> None:
        self.plies, self.count = SEARCH_DEPTH * (len(self.rows) > 0), 0

    def record(self, ply: int, move: int, score: float, alpha: float, beta: float) -> None:
        if ply <= self.plies:
            row = self.rows[self.count]
            row[PLY], row[MOVE], row[SCORE], row[ALPHA], row[BETA] = ply, move, score, alpha, beta
            self.count += 1
            if self.count == len(self.rows):
                self.drop_deepest()

    def drop_deepest(self) -> None:
        self.plies = self.count = 0
        for i in range(len(self.rows)):
            self.plies = max(self.plies, int(self.rows[i, PLY]) - 1)
        for i in range(len(self.rows)):
            if self.rows[i, PLY] <= self.plies:
                if self.count < i:
                    copy_into(self.rows[self.count], self.rows[i])
                self.count += 1
