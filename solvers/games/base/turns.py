"""Whole turns as single moves: the distinct positions in which a turn can end."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from modeling.arrays import Ints
from solvers.core.machine import Game
from solvers.core.primitives import copy_into
from solvers.games.base.positions import ABSENT, Positions
from solvers.games.base.tree import Tree

CAPACITY = 2**17
"""Of positions within one turn, and of the ends of all the turns along a path."""


class Steps(Protocol):
    """The ways on from a position: a game's single moves, or its `Turns`."""

    def moves(self, at: int) -> int: ...

    def play(self, at: int, move: int, to: int) -> None: ...

    def faulted(self) -> bool: ...


@dataclass
class Turns:
    """A turn ends when the mover changes, the game ends or chance moves. Chance's own moves are left as they are.

    Slots must be used as a stack, since `moves(at)` overwrites the two after `at`, and the ends listed for them.
    """

    game: Game
    seen: Positions
    origins: Ints
    """For each position in `seen`, the one before it (ABSENT for the start of the turn) and the move between them."""
    ends: Ints
    first_end: Ints
    """For each slot, where its ends begin."""
    words: Ints
    failed: bool = False
    """A turn had too many positions, or no end."""
    listed: int = ABSENT
    """The slot whose turn is in `seen`."""

    @staticmethod
    def of(game: Game) -> Turns:
        width = game.state_words
        ends, first_end = np.empty((CAPACITY, width), np.int64), np.zeros(game.slots + 1, np.int64)
        seen, origins = Positions.empty(width, width, CAPACITY), np.empty((CAPACITY, 2), np.int64)
        return Turns(game, seen, origins, ends, first_end, np.zeros(width, np.int64))

    @staticmethod
    def kept_in(tree: Tree, role: str = "") -> Turns:
        turns = tree.kept((Turns, role), lambda: Turns.of(tree.game), tree.game.state_words)
        turns.game, turns.failed, turns.listed, turns.first_end[tree.root] = tree.game, False, ABSENT, 0
        return turns

    def faulted(self) -> bool:
        return self.failed or self.game.faulted()

    def moves(self, at: int) -> int:
        game, seen, first = self.game, self.seen, int(self.first_end[at])
        self.first_end[at + 1] = first
        moves = game.moves(at)
        if moves == 0 or game.is_chance(at):
            return moves
        seen.clear()
        self.listed = at
        self.add_children(at, moves, ABSENT)
        count = number = 0
        while number < seen.count and not self.faulted():
            game.unpack(seen.rows[number], at + 1)
            moves = game.moves(at + 1) if game.mover(at + 1) == game.mover(at) else 0
            if moves > 0 and not game.is_chance(at + 1):
                self.add_children(at + 1, moves, number)
            elif first + count < CAPACITY:
                copy_into(self.ends[first + count], seen.rows[number])
                count += 1
            else:
                self.failed = True
            number += 1
        self.failed = self.failed or count == 0
        self.first_end[at + 1] = first + count
        return 0 if self.faulted() else count

    def play(self, at: int, move: int, to: int) -> None:
        if self.game.is_chance(at):
            self.game.play(at, move, to)
        else:
            self.game.unpack(self.ends[int(self.first_end[at]) + move], to)

    def route(self, at: int, end: int) -> list[int]:
        """The single moves that make up one of the turns that were last listed for the slot."""
        if self.listed != at:
            self.moves(at)
        route: list[int] = []
        number = self.seen.find(self.ends[self.first_end[at] + end])
        while number != ABSENT:
            number, move = map(int, self.origins[number])
            route.insert(0, move)
        return route

    def add_children(self, at: int, moves: int, parent: int) -> None:
        if moves > self.seen.room():
            self.failed = True
            return
        for move in range(moves):
            self.game.play(at, move, at + 1)
            self.game.pack(at + 1, self.words)
            self.origins[self.seen.count, 0], self.origins[self.seen.count, 1] = parent, move
            self.seen.add(self.words)
