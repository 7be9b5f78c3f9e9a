"""Which cells of its pictures one would click to make a move, worked out from a spec's moves and view."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from modeling.errors import SpecError
from modeling.rules.game import GameModel
from modeling.rules.model import Move, Position
from modeling.rules.visibility import UNSEEN
from solvers.api.clicking.routes import Clicks, clicks_for
from solvers.api.pictures import board_pictures


def clicks(moves: Sequence[Move]) -> list[Clicks]:
    """For each of the legal moves of one position. They depend on nothing that is hidden from the mover."""
    if not moves:
        return []
    model: Any = moves[0].model
    if not (isinstance(model, GameModel) and model.traits.hidden):
        return clicks_for(moves, lambda position: board_pictures(model, model.values(position)))
    viewer = moves[0].before.mover
    try:
        supposed = model.moves_by(model.rules, _stand_in(model, moves[0].before))
        found = clicks_for(supposed, lambda position: board_pictures(model, model.seen_by(position, viewer)))
        by_label = {move.label: each for move, each in zip(supposed, found, strict=True)}
    except SpecError:  # the rules need not make sense in a position that cannot arise
        by_label = {}
    return [by_label.get(move.label, Clicks([])) for move in moves]


def _stand_in(model: GameModel, position: Position) -> Position:
    """With each hidden element as it was at the start. What a move would do to the true position could give it away."""
    seen, values = model.seen_by(position, position.mover), []
    for (name, declaration), start in zip(model.state.items(), model.initial.values, strict=True):
        if name in model.visibility:
            pairs = zip(declaration.elements(seen[name]), declaration.elements(start), strict=True)
            values.append(declaration.shaped([first if element is UNSEEN else element for element, first in pairs]))
        else:
            values.append(seen[name])
    return Position(tuple(values), position.mover)
