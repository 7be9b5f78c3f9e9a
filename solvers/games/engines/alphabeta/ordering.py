"""The order in which alpha-beta tries moves, learned from the cut-offs that it has had."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Ints
from solvers.core.machine import MOVE_IDS, Game
from solvers.games.base.positions import ABSENT, hash_words
from solvers.games.base.tree import Tree
from solvers.games.engines.alphabeta.transpositions import Transpositions

_STACK = 2**17
_PAGE = 64
# A move's rank is its priority times _STACK, plus a part that names the move and keeps equals in the rules' order.
_TABLE_MOVE, _KILLER = 2**44, 2**43
_ESTIMATE_STEPS = 2**16  # priorities in one unit of an estimate


@dataclass(frozen=True)
class Ordering:
    uses_table_move: bool
    uses_killers: bool
    uses_history: bool
    looks_ahead: bool
    uses_estimates: bool
    """Rank by the evaluation of what a move leads to, in place of history."""
    killers: Ints
    """For each ply, the last two moves that cut off there, as ids plus one."""
    history: Ints
    """For each player and move id, how much searching its cut-offs have saved."""
    is_touched: NDArray[np.bool_]
    """For each page of `history`. Clearing it all would take longer than a shallow search."""
    wins: Ints
    """For each ply, the number of the last move that won there at once."""
    ranks: Ints
    """A stack that holds the moves of every ply on the path."""
    ids: Ints
    """The same, in the rules' order."""
    first_rank: Ints
    keys: Ints

    @staticmethod
    def empty(
        tree: Tree, table_move: bool, killers: bool, history: bool, lookahead: bool = False, estimates: bool = False
    ) -> Ordering:
        plies = len(tree.variations)
        return Ordering(
            *(table_move, killers, history, lookahead, estimates),
            killers=np.zeros((plies, 2), np.int64),
            history=np.zeros((2, MOVE_IDS), np.int64),
            is_touched=np.zeros((2, MOVE_IDS // _PAGE), np.bool_),
            wins=np.zeros(plies, np.int64),
            ranks=np.empty(_STACK, np.int64),
            ids=np.empty(_STACK, np.int64),
            first_rank=np.zeros(plies + 1, np.int64),
            keys=np.zeros_like(tree.keys),
        )

    @staticmethod
    def kept_in(tree: Tree, role: str, *switches: bool) -> Ordering:
        """As `empty`, in the memory of an earlier search."""
        ordering = tree.kept((Ordering, role), lambda: Ordering.empty(tree, *switches), tree.keys.shape, switches)
        for learned in (ordering.killers, ordering.wins, ordering.first_rank):
            learned.fill(0)
        ordering.history.reshape(2, -1, _PAGE)[ordering.is_touched] = 0
        ordering.is_touched.fill(False)
        return ordering

    def winning_move(self, tree: Tree, at: int, moves: int, depth: int) -> int:
        """One that wins at once, or ABSENT. A threat tends to outlast other moves, so the last one is tried first."""
        if not (self.looks_ahead and tree.is_decisive and depth > 1):
            return ABSENT
        game, win = tree.game, 1 - 2 * tree.game.mover(at)
        move = min(int(self.wins[at - tree.root]), moves - 1)
        for _ in range(moves):
            game.play(at, move, at + 1)
            if game.ended(at + 1) and game.value(at + 1) == win:
                self.wins[at - tree.root] = move
                return move
            move = move + 1 if move + 1 < moves else 0
        return ABSENT

    def rank(self, tree: Tree, table: Transpositions, at: int, moves: int, depth: int, table_move: int) -> None:
        game, ply, mover = tree.game, at - tree.root, tree.game.mover(at)
        first = int(self.first_rank[ply])
        self.first_rank[ply + 1] = first + moves
        by_effect = self.looks_ahead and not self.uses_estimates and depth > 1  # it does not pay at the horizon
        if by_effect:
            game.pack(at, self.keys[0])
        for move in range(moves if first + moves <= _STACK else 0):
            if by_effect or self.uses_estimates:
                game.play(at, move, at + 1)
                game.pack(at + 1, self.keys[1])
                table.expect(self.keys[1])
            move_id = self.effect(game) if by_effect else game.move_id(at, move)
            priority = _promise(tree, at) if self.uses_estimates else int(self.history[mover, move_id])
            if self.uses_table_move and move == table_move:
                priority = _TABLE_MOVE
            elif self.killers[ply, 0] == move_id + 1:
                priority = _KILLER + 1
            elif self.killers[ply, 1] == move_id + 1:
                priority = _KILLER
            self.ranks[first + move] = priority * _STACK + _STACK - 1 - move
            self.ids[first + move] = move_id

    def effect(self, game: Game) -> int:
        """An id for the move between the two keys, by the bits that it changes. They say more than its bindings."""
        for i in range(game.key_words):
            self.keys[1, i] ^= self.keys[0, i]
        return hash_words(self.keys[1], game.key_words) % MOVE_IDS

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
        ply = at - tree.root
        if self.first_rank[ply + 1] > _STACK:
            return
        move_id, killers = int(self.ids[int(self.first_rank[ply]) + move]), self.killers[ply]
        if self.uses_killers and killers[0] != move_id + 1:
            killers[1], killers[0] = killers[0], move_id + 1
        if self.uses_history:
            mover = tree.game.mover(at)
            self.history[mover, move_id] = min(int(self.history[mover, move_id]) + depth * depth, _KILLER - 1)
            self.is_touched[mover, move_id // _PAGE] = True


def _promise(tree: Tree, at: int) -> int:
    """What the mover thinks of the position in the next slot, as a priority below a killer's."""
    score, _ = tree.leaf(at + 1, 0)
    steps = score * (1 - 2 * tree.game.mover(at)) * _ESTIMATE_STEPS
    return int(max(0.0, min(_KILLER / 2 + steps, _KILLER - 1.0)))
