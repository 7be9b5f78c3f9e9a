"""A set of packed positions, numbered in the order in which they were added."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Ints
from solvers.core.primitives import copy_into, mix
from solvers.games.base.tree import same_words

ABSENT = -1


def hash_words(words: Ints, length: int) -> int:
    hashed = 0
    for i in range(length):
        hashed = mix(hashed ^ int(words[i]))
    return hashed


@dataclass
class Positions:
    width: int
    """How many words tell positions apart. Of those that differ only in later words, the first is kept."""
    rows: Ints
    index: NDArray[np.int32]
    """Open addressing: a position's number plus one, or 0. It is twice as long as `rows`, and a power of two."""
    count: int = 0
    indexed: int = 0

    @staticmethod
    def empty(width: int, state_words: int, capacity: int) -> Positions:
        return Positions(width, np.empty((capacity, state_words), np.int64), np.zeros(2 * capacity, np.int32))

    def double(self) -> None:
        """The index is filled again by the next kernel that needs it, where that is fast."""
        self.rows.resize((2 * len(self.rows), self.rows.shape[1]), refcheck=False)
        self.index, self.indexed = np.zeros(2 * len(self.rows), np.int32), 0

    def room(self) -> int:
        return len(self.rows) - self.count

    def find(self, words: Ints) -> int:
        while self.indexed < self.count:
            self.index[self.cell(self.rows[self.indexed])] = self.indexed + 1
            self.indexed += 1
        return int(self.index[self.cell(words)]) - 1

    def add(self, words: Ints) -> int:
        """The position's number, new or old. There must be room for it."""
        number = self.find(words)
        if number == ABSENT:
            number = self.count
            copy_into(self.rows[number], words)
            self.count += 1
        return number

    def clear(self) -> None:
        # Latest first, so that no chain of probes is broken before it is followed.
        for number in range(self.indexed - 1, -1, -1):
            self.index[self.cell(self.rows[number])] = 0
        self.count = self.indexed = 0

    def cell(self, words: Ints) -> int:
        """Where in the index the position is, or belongs."""
        mask = len(self.index) - 1
        cell = hash_words(words, self.width) & mask
        while self.index[cell] != 0 and not same_words(self.rows[int(self.index[cell]) - 1], words, self.width):
            cell = (cell + 1) & mask
        return cell
