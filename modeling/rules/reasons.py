"""Why a game is over."""

from __future__ import annotations

from modeling.meter import METER
from modeling.rules.game import GameModel
from modeling.rules.illegal import tidy
from modeling.rules.model import Position


@METER.interpreting()
def why_ended(model: GameModel, position: Position) -> str:
    """The `reason` of the `end` rule that holds. A draw always has one: if need be, the rule's own condition."""
    if (ending := model.ending(position)) is None:
        return ""
    if ending.reason:
        return str(model.value_of(ending.reason, position))
    if any(model.payoffs(position) or ()):
        return ""
    if (condition := tidy(ending.when.text)) == "stuck":
        return f"{model.players[position.mover]} has no legal move"
    return f"the game ends when `{condition}`"
