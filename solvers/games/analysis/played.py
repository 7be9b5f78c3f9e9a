"""The record of one game."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from modeling.meter import METER
from modeling.rules.rules import Ending
from solvers.core.display import Displayable
from solvers.core.figures import plain_number
from solvers.core.machine import unbounded
from solvers.games.base.line import Line

CHANCE = -1
WON, DRAWN, LOST = range(3)


class Turn(NamedTuple):
    """What the referee knows of a move."""

    length: int
    """Of the line, with this move."""
    mover: int
    """A player, or CHANCE."""
    width: int
    """How many moves were legal."""


class Forfeit(NamedTuple):
    """The player whose agent failed to give a legal move, and why."""

    player: str
    reason: str


def forfeit_values(line: Line) -> tuple[float, ...]:
    """The mover gets its worst result, or loses 1 where the rules spell out no loss. The others share what it loses."""
    rules, mover, others = line.rules, line.mover(), len(line.rules.players) - 1
    worst = -rules.highest if mover and rules.traits.opposed else rules.lowest
    loss = worst if worst and math.isfinite(worst) else -1
    return tuple(plain_number(loss if player == mover else -loss / others) for player in range(others + 1))


def scored(payoffs: Sequence[float] | None) -> tuple[float, ...] | None:
    """A played game that ends in an infinite value counts as won by 1, so that results can be averaged."""
    if payoffs is None:
        return None
    return tuple((1 if each > 0 else -1) if math.isinf(unbounded(each)) else plain_number(each) for each in payoffs)


def shares_of(values: Sequence[float]) -> list[float]:
    """Those with the highest value share one point."""
    best = max(values)
    return [(value == best) / values.count(best) for value in values]


def verdict(values: Sequence[float] | None, player: int) -> int:
    """A player has won if nobody has more and somebody has less, so partners both win. All draw where all tie."""
    return DRAWN if not values or min(values) == max(values) else WON if values[player] == max(values) else LOST


@dataclass
class Played(Displayable):
    agents: list[str]
    """In the order of the players."""
    values: tuple[float, ...] | None
    """For each player. None if the game is unfinished, which a match counts as a draw."""
    forfeit: Forfeit | None
    opening: Line = field(repr=False, compare=False)
    numbers: list[int] = field(repr=False)
    """The moves after the opening, as engines know them. Labels are worked out only if they are wanted."""
    movers: list[int] = field(repr=False, compare=False)
    widths: list[int] = field(repr=False, compare=False)
    """For each of those moves in a series, as in `Turn`."""
    end: Any = field(repr=False, compare=False)
    """The last state."""
    is_opposed: bool = field(repr=False, compare=False)

    @staticmethod
    def of(
        line: Line, opening: Line, agents: list[str], reason: str | None = None, turns: Sequence[Turn] = ()
    ) -> Played:
        """With a reason, the mover has forfeited."""
        forfeit = None if reason is None else Forfeit(line.rules.players[line.mover()], reason)
        values, numbers = forfeit_values(line) if forfeit else scored(line.payoffs()), line.moves[len(opening.moves) :]
        movers, widths = [turn.mover for turn in turns], [turn.width for turn in turns]
        return Played(agents, values, forfeit, opening, numbers, movers, widths, line.state, line.rules.traits.opposed)

    @property
    def value(self) -> float | None:
        """For the first player."""
        return self.values[0] if self.values else None

    def shares(self) -> list[float]:
        return shares_of(self.values or [0] * len(self.agents))

    def with_only(self, moves: list[Any]) -> Played:
        """A record that holds these labels, and nothing from which the game could be played again."""
        played = replace(self, numbers=[], end=None)
        vars(played).update(moves=moves, opening=None)
        return played

    def ending(self) -> Ending | None:
        """The spec's `end` rule that ended the game, if one did."""
        model = self.opening.rules.model
        return model.ending(self.end) if model and self.values and not self.forfeit else None

    def line(self) -> Line:
        return self.opening.extended(self.numbers)

    def actions(self) -> list[Any]:
        """A model that is kept busy like this turns to its compiled rules."""
        rules, state, actions = self.opening.rules, self.opening.state, self.opening.actions()
        with METER.interpreting(False):
            for number in self.numbers:
                actions.append(tuple(rules.game.actions(state))[number])
                state = rules.game.result(state, actions[-1])
        return actions

    @cached_property
    def moves(self) -> list[Any]:
        with METER.interpreting(False):
            return list(map(self.opening.rules.shown, self.actions()))

    def outcome(self) -> str:
        if self.forfeit:
            return f"{self.forfeit.player} forfeits: {self.forfeit.reason}"
        return self.line().outcome() if self.values else "unfinished"

    def to_json(self) -> dict[str, Any]:
        values = {} if self.is_opposed else {"values": self.values and list(self.values)}
        forfeit = {"forfeit": self.forfeit._asdict()} if self.forfeit else {}
        return {"agents": self.agents, "value": self.value, **values, "moves": list(map(str, self.moves)), **forfeit}

    def __getstate__(self) -> dict[str, Any]:
        """For pickling. The rules stay behind."""
        return vars(self) | {"moves": self.moves, "opening": None, "end": None}
