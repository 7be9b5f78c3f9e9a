"""The record of one game."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from solvers.core.figures import plain_number
from solvers.games.base.line import Line


class Forfeit(NamedTuple):
    """The player whose agent failed to give a legal move, and why."""

    player: str
    reason: str


def forfeit_value(line: Line) -> float:
    """The mover's worst result, or a loss by 1 where the rules spell out none."""
    worst, sign = (line.rules.highest, 1) if line.mover() else (line.rules.lowest, -1)
    return plain_number(worst) if worst and math.isfinite(worst) else sign


@dataclass
class Played:
    agents: list[str]
    """In the order of the players."""
    value: float | None
    """For the first player. None if the game is unfinished, which a match counts as a draw."""
    forfeit: Forfeit | None
    opening: Line = field(repr=False, compare=False)
    numbers: list[int] = field(repr=False)
    """The moves after the opening, as engines know them. Labels are worked out only if they are wanted."""

    @staticmethod
    def of(line: Line, opening: Line, agents: list[str], reason: str | None = None) -> Played:
        """With a reason, the mover has forfeited."""
        forfeit = None if reason is None else Forfeit(line.rules.players[line.mover()], reason)
        value = forfeit_value(line) if forfeit else line.value()
        return Played(agents, value, forfeit, opening, line.moves[len(opening.moves) :])

    def line(self) -> Line:
        return self.opening.extended(self.numbers)

    @cached_property
    def moves(self) -> list[Any]:
        return list(map(self.opening.rules.shown, self.line().actions()))

    def outcome(self) -> str:
        return f"{self.forfeit.player} forfeits: {self.forfeit.reason}" if self.forfeit else self.line().outcome()

    def to_json(self) -> dict[str, Any]:
        forfeit = {"forfeit": self.forfeit._asdict()} if self.forfeit else {}
        return {"agents": self.agents, "value": self.value, "moves": list(map(str, self.moves)), **forfeit}

    def __getstate__(self) -> dict[str, Any]:
        """For pickling. The rules stay behind."""
        return vars(self) | {"moves": self.moves, "opening": None}
