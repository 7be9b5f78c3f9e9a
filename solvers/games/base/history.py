"""A machine that holds a game so far in its first slots. It is kept from one move's search to the next."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from modeling.limits import GAME_LENGTH, SEARCH_DEPTH
from solvers.core.machine import LoadableGame
from solvers.games.base.kept import Kept

_GROWTH = 1_000  # moves that may be added before another machine is needed


class Past:
    def __init__(self, game: LoadableGame) -> None:
        self.game = game
        self.hashes = np.zeros(game.slots, np.int64)
        self.variations = np.zeros((SEARCH_DEPTH + 2, SEARCH_DEPTH + 2), np.int32)
        self.kept = Kept()
        self._loaded: Sequence[Any] = ()

    def change(self, game: LoadableGame) -> None:
        """Go on with another machine of the same size."""
        self.game, self._loaded = game, ()

    @staticmethod
    def slots_for(states: Sequence[Any]) -> int:
        return len(states) + GAME_LENGTH + _GROWTH

    def has_room(self, states: Sequence[Any]) -> bool:
        return len(states) + GAME_LENGTH <= self.game.slots

    def load(self, states: Sequence[Any]) -> None:
        """Put each state in its slot, unless it is there already."""
        loaded, self._loaded = self._loaded, ()
        self.variations[0, 0] = 0
        for at, state in enumerate(states):
            if at >= len(loaded) or state is not loaded[at]:
                self.game.load(state, at)
                self.hashes[at] = self.game.hash(at)
        self._loaded = states[:-1]  # an engine may write over the root
