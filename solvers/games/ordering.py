"""The order in which alpha-beta tries moves, learned from the cut-offs that it has had."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from solvers.games.tree import Tree
from solvers.machine import MOVE_IDS, Words

_STACK = 2**17
# A move's rank is its priority times _STACK, plus a part that names the move and keeps equals in the rules' order.
_TABLE_MOVE, _KILLER = 2**44, 2**43


@dataclass(frozen=True)
class Ordering:
    uses_table_move: bool
    uses_killers: bool
    uses_history: bool
    killers: Words
    """For each ply, the last two moves that cut off there, as ids plus one."""
    history: Words
    """For each player and move id, how much searching its cut-offs have saved."""
    ranks: Words
    """A stack that holds the moves of every ply on the path."""
    first_rank: Words

    @staticmethod
    def empty(tree: Tree, table_move: bool, killers: bool, history: bool) -> Ordering:
        plies = len(tree.variations)
        shapes = (plies, 2), (2, MOVE_IDS), (_STACK,), (plies + 1,)
        return Ordering(table_move, killers, history, *(np.zeros(shape, np.int64) for shape in shapes))

    def rank(self, tree: Tree, at: int, moves: int, table_move: int) -> None:
        ply, history = at - tree.root, self.history[tree.game.mover(at)]
        first = int(self.first_rank[ply])
        self.first_rank[ply + 1] = first + moves
        for move in range(moves if first + moves <= _STACK else 0):
            move_id = tree.game.move_id(at, move)
            priority = int(history[move_id])
            if self.uses_table_move and move == table_move:
                priority = _TABLE_MOVE
            elif self.killers[ply, 0] == move_id + 1:
                priority = _KILLER + 1
            elif self.killers[ply, 1] == move_id + 1:
                priority = _KILLER
            self.ranks[first + move] = priority * _STACK + _STACK - 1 - move

    def pick(self, tree: Tree, at: int, tried: int) -> int:
        """The best of the moves that are left. Most nodes cut off early, so they are not sorted beforehand."""
        first, end = int(self.first_rank[at - tree.root]) + tried, int(self.first_rank[at - tree.root + 1])
        if end > _STACK:
            return tried
        best = first
        for other in range(first + 1, end):
            if self.ranks[other] > self.ranks[best]:
                best = other
        rank = int(self.ranks[best])
        self.ranks[best] = self.ranks[first]
        return _STACK - 1 - rank % _STACK

    def reward(self, tree: Tree, at: int, move: int, depth: int) -> None:
        """Remember a move that cut off."""
        move_id, killers = tree.game.move_id(at, move), self.killers[at - tree.root]
        if self.uses_killers and killers[0] != move_id + 1:
            killers[1], killers[0] = killers[0], move_id + 1
        if self.uses_history:
            history = self.history[tree.game.mover(at)]
            history[move_id] = min(int(history[move_id]) + depth * depth, _KILLER - 1)
