"""What a player knows of a line: its own moves, and what it saw after every move. No true position is kept."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from modeling.rules.label_keys import label_key
from solvers.games.base.game import FullGame
from solvers.games.base.line import Line

NOT_OWN = -1
"""In place of the key of a move that another player or chance made."""


@dataclass(frozen=True)
class Knowledge:
    """Two lines give equal knowledge exactly when the player cannot tell them apart."""

    rules: FullGame = field(compare=False, repr=False)
    player: int
    start: Any
    """The position before the first move, which the rules make known to all."""
    observations: tuple[Hashable, ...] = ()
    """One after each move, chance's too."""
    own: tuple[str | None, ...] = ()
    """The label of each move that the player made itself, and None for each other."""
    own_keys: tuple[int, ...] = ()
    """The same, as a machine's `move_key` gives them."""
    legal: tuple[str, ...] = ()
    """The labels that it has to choose from, if it is to move. Their order depends on nothing hidden."""

    @staticmethod
    def of(line: Line, player: int | None = None) -> Knowledge:
        """By default, the mover's."""
        return Knowledge(line.rules, line.mover() if player is None else player, line.states[0]).following(line)

    def following(self, line: Line) -> Knowledge:
        """After the further moves of the line that this knowledge came from."""
        rules, known = self.rules, len(self.own)
        own: list[str | None] = []
        keys = []
        for state, move in zip(line.states[known:], line.moves[known:], strict=False):
            own.append(label := str(rules.actions(state)[move]) if self._decides(state) else None)
            keys.append(NOT_OWN if label is None else self._key(label, move))
        seen = (rules.observation(state, self.player) for state in line.states[known + 1 :])
        labels = map(str, line.legal()) if self._decides(line.state) and not line.is_repeated() else ()
        return replace(
            self,
            observations=(*self.observations, *seen),
            own=(*self.own, *own),
            own_keys=(*self.own_keys, *keys),
            legal=in_order(labels) if rules.traits.hidden else tuple(labels),
        )

    def extends(self, earlier: Knowledge) -> bool:
        steps = len(earlier.own)
        mine = self.player, self.start, self.own[:steps], self.observations[:steps]
        return mine == (earlier.player, earlier.start, earlier.own, earlier.observations)

    @property
    def legal_keys(self) -> list[int]:
        return [self._key(label, number) for number, label in enumerate(self.legal)]

    def move_in(self, line: Line, choice: int) -> int:
        """The number that `legal[choice]` has among the moves of a line that agrees with this knowledge."""
        return list(map(str, line.legal())).index(self.legal[choice]) if self.rules.traits.hidden else choice

    def _decides(self, state: Any) -> bool:
        return self.rules.mover(state) == self.player and not self.rules.weights(state)

    def _key(self, label: str, number: int) -> int:
        return label_key(label) if self.rules.traits.hidden else number


def in_order(labels: Iterable[str]) -> tuple[str, ...]:
    """Without repeats."""
    return tuple(sorted(set(labels), key=naturally))


@lru_cache(2**12)
def naturally(label: str) -> tuple[str, str]:
    """A key that sorts as a dictionary does, but puts `bid 9` before `bid 10`."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), label), label
