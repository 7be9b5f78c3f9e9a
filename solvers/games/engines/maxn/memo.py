"""What max^n has made of a position at a depth, for when other moves lead to it again."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Floats, Ints
from solvers.core.machine import Game
from solvers.core.primitives import copy_into
from solvers.games.base.positions import hash_words
from solvers.games.base.tree import same_words

UNKNOWN, ESTIMATED, EXACT = range(3)
_FIRST_ROWS = 2**10


@dataclass
class Memo:
    """A row's key is the whole packed position and the depth. A newcomer takes the row from whatever had it."""

    keys: Ints
    """Each is followed by ESTIMATED or EXACT."""
    worths: Floats
    key: Ints
    size: int = 0
    """How many rows are in use. With none, nothing is remembered."""

    @staticmethod
    def empty(game: Game) -> Memo:
        width = game.state_words + 1
        return Memo(np.zeros((0, width + 1), np.int64), np.zeros((0, 2 * game.players)), np.zeros(width, np.int64))

    def grow(self, entries: int, memory_bytes: int) -> None:
        """Growing forgets what was known."""
        size, row_bytes = max(self.size, _FIRST_ROWS), 8 * (self.keys.shape[1] + self.worths.shape[1])
        while size < entries and 3 * size * row_bytes <= memory_bytes:
            size *= 2
        if size > len(self.keys):
            self.keys = np.zeros((size, self.keys.shape[1]), np.int64)
            self.worths = np.empty((size, self.worths.shape[1]))
        elif size > self.size:
            self.keys[:size].fill(UNKNOWN)
        self.size = size

    def recall(self, game: Game, at: int, depth: int, worth: Floats) -> int:
        """Write the position's worth, unless that is UNKNOWN, and say how sure it is."""
        if self.size == 0 or depth == 0:
            return UNKNOWN
        row = self.row(game, at, depth)
        if not same_words(self.keys[row], self.key, len(self.key)):
            return UNKNOWN
        copy_into(worth, self.worths[row])
        return int(self.keys[row, len(self.key)])

    def store(self, game: Game, at: int, depth: int, worth: Floats, is_exact: bool) -> None:
        if self.size > 0 and depth > 0:
            row = self.row(game, at, depth)
            copy_into(self.keys[row], self.key)
            copy_into(self.worths[row], worth)
            self.keys[row, len(self.key)] = EXACT if is_exact else ESTIMATED

    def row(self, game: Game, at: int, depth: int) -> int:
        game.pack(at, self.key)
        self.key[len(self.key) - 1] = depth
        return hash_words(self.key, len(self.key)) & (self.size - 1)
