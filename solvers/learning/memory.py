"""Values that are remembered position by position, with the game's own evaluation for all others."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Floats, Ints
from solvers.core.machine import Game
from solvers.games.base.positions import ABSENT, Positions


@dataclass(frozen=True)
class Memory:
    known: Positions
    values: Floats
    words: Ints

    @staticmethod
    def blank(game: Game, capacity: int) -> Memory:
        known = Positions.empty(game.key_words, game.key_words, 1 << (capacity - 1).bit_length())
        return Memory(known, np.zeros(capacity), np.zeros(game.state_words, np.int64))

    def estimate(self, game: Game, at: int) -> float:
        number = self.known.find(self.key(game, at))
        return game.evaluate(at) if number == ABSENT else float(self.values[number])

    def learn(self, game: Game, at: int, target: float, pace: float) -> None:
        """Once it is full, it only revises what it knows."""
        key = self.key(game, at)
        number = self.known.add(key) if self.known.count < len(self.values) else self.known.find(key)
        if number != ABSENT:
            self.values[number] = target

    def key(self, game: Game, at: int) -> Ints:
        game.pack(at, self.words)
        return self.words[: game.key_words]
