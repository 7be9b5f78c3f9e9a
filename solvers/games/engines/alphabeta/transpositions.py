"""The transposition table: what earlier searches found out about a position."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Floats, Ints
from solvers.core.primitives import copy_into, prefetch
from solvers.games.base.positions import ABSENT, hash_words
from solvers.games.base.tree import Tree, same_words

# A row is the whole packed position, counters included, so that no two positions are ever confused. Then come its
# score and one word of facts: these flags, the depth and the best move.
_SCORE, _FACTS = range(2)
_AT_LEAST, _AT_MOST, _PROVED = 1, 2, 4
_DEPTH_SHIFT, _MOVE_SHIFT = 3, 24
_DEPTH_MASK = (1 << _MOVE_SHIFT - _DEPTH_SHIFT) - 1
_FIRST_ROWS = 2**12


@dataclass
class Transpositions:
    """Rows come in pairs: one keeps the deepest search that fell there, and the other the latest."""

    width: int
    rows: Ints
    scores: Floats
    """The same memory, read as floats."""
    path: Ints
    """The packed position at each ply."""
    is_on: bool
    takes_deeper: bool
    """Let a deeper search answer for a shallower one. That plays better, but no longer equals minimax at that depth."""
    is_trusted: bool = True
    """When it is not, it only suggests moves."""
    hits: int = 0
    size: int = _FIRST_ROWS
    """How many of the rows are in use."""

    @staticmethod
    def empty(tree: Tree, is_on: bool, takes_deeper: bool) -> Transpositions:
        width = tree.game.state_words
        rows = np.zeros((_FIRST_ROWS, width + 2), np.int64)
        path = np.zeros((len(tree.variations), width), np.int64)
        return Transpositions(width, rows, rows.view(np.float64), path, is_on, takes_deeper)

    @staticmethod
    def kept_in(tree: Tree, role: str, is_on: bool, takes_deeper: bool) -> Transpositions:
        """It is as good as an empty one, but has the memory of earlier searches to grow into."""
        width = tree.game.state_words
        table = tree.kept((Transpositions, role), lambda: Transpositions.empty(tree, is_on, takes_deeper), width)
        table.is_on, table.takes_deeper = is_on, takes_deeper
        table.size, table.is_trusted, table.hits = _FIRST_ROWS, True, 0
        table.rows[:_FIRST_ROWS].fill(0)
        return table

    def grow(self, entries: int, memory_bytes: int) -> None:
        """Repeating the rows keeps each where its hash will look for it."""
        copies, used = 1, self.rows[: self.size]
        while self.is_on and copies * self.size < entries and 3 * copies * used.nbytes <= memory_bytes:
            copies *= 2
        self.size *= copies
        if self.size > len(self.rows):
            self.rows = np.tile(used, (copies, 1))
            self.scores = self.rows.view(np.float64)
        elif copies > 1:
            self.rows[len(used) : self.size].reshape(-1, *used.shape)[:] = used

    def find(self, tree: Tree, at: int) -> int:
        """The position's row, or ABSENT."""
        if not self.is_on:
            return ABSENT
        words = self.path[at - tree.root]
        tree.game.pack(at, words)
        pair = self.pair(words)
        for row in range(pair, pair + 2):
            if self.facts(row) != 0 and same_words(self.rows[row], words, self.width):
                return row
        return ABSENT

    def bound(self, tree: Tree, at: int, row: int, depth: int, alpha: float, beta: float) -> tuple[float, bool]:
        """A bound from the row, and whether it is outside the window. One inside is searched again, for its line."""
        if row == ABSENT or not self.is_trusted:
            return 0.0, False
        searched = self.depth(row)
        if searched != depth and not (self.takes_deeper if searched > depth else self.is_proved(row)):
            return 0.0, False
        score, facts = float(self.scores[row, self.width + _SCORE]), self.facts(row)
        # Only a win can be timed afresh. Any other score was timed for its own search.
        leeway = 0.0 if tree.is_won(score) or (searched == depth and tree.times_by_depth) else tree.leeway(score)
        score = _hastened(tree, score, tree.earliness(at, depth))
        is_above = facts & _AT_LEAST != 0 and score - leeway >= beta
        is_outside = is_above or (facts & _AT_MOST != 0 and score + leeway <= alpha)
        self.hits += int(is_outside)
        return score - leeway if is_above else score + leeway, is_outside

    def store(
        self, tree: Tree, at: int, depth: int, alpha: float, beta: float, score: float, move: int, is_proved: bool
    ) -> None:
        """Keep the outcome of searching, within a window, the position that `find` was last asked at this ply."""
        if not self.is_on:
            return
        words = self.path[at - tree.root]
        row = self.pair(words)
        if depth < self.depth(row) and not same_words(self.rows[row], words, self.width):
            row += 1
        flags = _AT_LEAST * int(score > alpha) | _AT_MOST * int(score < beta) | _PROVED * int(is_proved)
        copy_into(self.rows[row], words)
        self.rows[row, self.width + _FACTS] = flags | depth << _DEPTH_SHIFT | move << _MOVE_SHIFT
        self.scores[row, self.width + _SCORE] = _hastened(tree, score, -tree.earliness(at, depth))

    def expect(self, words: Ints) -> None:
        """Start to fetch the rows of a position that may soon be looked up. Waiting for memory is most of `find`."""
        pair = self.pair(words)
        prefetch(self.rows, pair)
        prefetch(self.rows, pair + 1)

    def pair(self, words: Ints) -> int:
        return hash_words(words, self.width) & (self.size - 2)

    def facts(self, row: int) -> int:
        return int(self.rows[row, self.width + _FACTS])

    def depth(self, row: int) -> int:
        return self.facts(row) >> _DEPTH_SHIFT & _DEPTH_MASK

    def move(self, row: int) -> int:
        return ABSENT if row == ABSENT else self.facts(row) >> _MOVE_SHIFT

    def is_proved(self, row: int) -> bool:
        return self.facts(row) & _PROVED != 0


def _hastened(tree: Tree, score: float, moves: int) -> float:
    """A win's score counts its earliness in the search. The table counts from the position, wherever it is met."""
    if not tree.is_won(score):
        return score
    return score + moves if score > 0 else score - moves
