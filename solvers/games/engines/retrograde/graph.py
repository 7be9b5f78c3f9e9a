"""The graph of all the positions that can be reached from some starts."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Floats, Ints
from solvers.core.budget import Budget, Pulse
from solvers.core.machine import Game, LoadableGame
from solvers.core.primitives import Array
from solvers.games.base.plain import OutOfMemory
from solvers.games.base.positions import Positions
from solvers.games.base.tree import PATIENCE, same_words
from solvers.native.twins import Twin

CHANCE, ENDED = 2, 3
"""What a position is, when it is not the move of player 0 or 1."""
_FIRST_CAPACITY = 2**10
_MOST = 2**30  # positions are numbered in 32 bits


@dataclass
class PositionGraph:
    positions: Positions
    kinds: NDArray[np.int8]
    values: Floats
    distances: NDArray[np.int32]
    """Moves to the end of a game that is won or lost. With chance, if it takes the shortest way."""
    first_edge: Ints
    children: NDArray[np.int32]
    chances: Floats
    """The probability of each of chance's edges. Empty in a game without chance."""
    words: Ints
    expanded: int = 0
    tolerance: float = 0.0
    """Values this close count as equal."""
    has_merged: bool = False
    """Two positions that differ in `in_key: false` state were taken for one."""

    @staticmethod
    def empty(game: Game, width: int, has_chance: bool) -> PositionGraph:
        size = _FIRST_CAPACITY
        return PositionGraph(
            Positions.empty(width, game.state_words, size),
            kinds=np.zeros(size, np.int8),
            values=np.zeros(size),
            distances=np.zeros(size, np.int32),
            first_edge=np.zeros(size + 1, np.int64),
            children=np.zeros(size, np.int32),
            chances=np.zeros(size * has_chance),
            words=np.zeros(game.state_words, np.int64),
        )

    @property
    def edges(self) -> int:
        return int(self.first_edge[self.expanded])

    def find(self, game: Game, at: int) -> int:
        game.pack(at, self.words)
        return self.positions.find(self.words)

    def add(self, game: Game, at: int) -> int:
        game.pack(at, self.words)
        number = self.positions.add(self.words)
        self.has_merged = self.has_merged or not same_words(self.positions.rows[number], self.words, len(self.words))
        return number

    def add_all(self, game: LoadableGame, states: Iterable[Any], budget: Budget) -> None:
        for state in states:
            self.make_room(1, budget)
            game.load(state, 0)
            self.add(game, 0)
            if budget.exhausted():
                return

    def end_all(self) -> None:
        """Take the positions so far as drawn."""
        self.expanded = self.positions.count
        self.kinds[: self.expanded] = ENDED

    def has_room(self, moves: int) -> bool:
        return self.positions.room() >= moves and self.edges + moves <= len(self.children)

    def make_room(self, moves: int, budget: Budget) -> None:
        positions = self.positions
        while not self.has_room(moves):
            by_position: list[Array] = [self.kinds, self.values, self.distances, self.first_edge]
            by_edge: list[Array] = [self.children, self.chances]
            if positions.room() < moves:
                positions.double()
            for array in by_position if len(self.kinds) < len(positions.rows) else by_edge:
                array.resize(2 * len(array), refcheck=False)
            # Solving takes as much again, for the edges backwards and the queue.
            used = sum(array.nbytes for array in [*by_position, *by_edge, positions.rows, positions.index])
            if 1.5 * used > budget.memory_bytes or len(positions.rows) > _MOST:
                raise OutOfMemory(f"{positions.count:,} positions fill the memory, and more can be reached")

    def path_to(self, game: LoadableGame, number: int) -> list[Any]:
        """The states that lead to a position, from the one after a start on."""
        path = []
        while len(edges := np.flatnonzero(self.children[: self.first_edge[number]] == number)):
            game.unpack(self.positions.rows[number], 1)
            path.append(game.read(1))
            number = int(np.searchsorted(self.first_edge[: self.expanded + 1], edges[0], "right")) - 1
        return path[::-1]

    def explore(self, game: Game, budget: Budget) -> bool:
        """Add all that can be reached, and say whether that was finished."""
        twin = Twin(expand, budget, PATIENCE)
        while self.expanded < self.positions.count and not budget.exhausted() and not game.faulted():
            is_small = self.expanded < PATIENCE
            wanted = (twin.step if is_small else twin.native)(self, game, budget.pulse, 100 if is_small else 2**18)
            self.make_room(wanted, budget)
            budget.note = f"{self.positions.count:,} positions"
        return self.expanded == self.positions.count and not game.faulted()


def expand(graph: PositionGraph, game: Game, pulse: Pulse, most: int) -> int:
    """Add the children of the next positions, breadth first. Gives the room that it lacks to go on, if any."""
    for _ in range(most):
        number, first = graph.expanded, graph.edges
        if number == graph.positions.count or pulse.stopped():
            break
        game.unpack(graph.positions.rows[number], 0)
        moves = game.moves(0)
        if not graph.has_room(moves):
            return moves
        for move in range(moves):
            game.play(0, move, 1)
            graph.children[first + move] = graph.add(game, 1)
        if moves == 0:
            graph.kinds[number], graph.values[number] = ENDED, game.value(0)
        elif game.is_chance(0):
            graph.kinds[number] = CHANCE
            weigh(graph.chances[first : first + moves], game)
        else:
            graph.kinds[number] = game.mover(0)
        if game.faulted():
            break
        graph.first_edge[number + 1] = first + moves
        graph.expanded += 1
        pulse.add(1)
    return 0


def weigh(chances: Floats, game: Game) -> None:
    total = 0.0
    for move in range(len(chances)):
        total += game.weight(0, move)
    for move in range(len(chances)):
        chances[move] = game.weight(0, move) / total
