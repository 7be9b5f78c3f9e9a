"""How a game ended, and why, in words."""

from __future__ import annotations

from modeling.limits import GAME_LENGTH
from modeling.rules.reasons import why_ended
from solvers.games.base.line import Line


def outcome_of(line: Line) -> str:
    """As in `a draw: stalemate`."""
    outcome, model = line.outcome(), line.rules.model
    if line.value() is None:
        return f"{outcome} at the limit of {GAME_LENGTH:,} moves" if len(line.moves) >= GAME_LENGTH else outcome
    reason = why_ended(model, line.state) if model else ""
    return f"{outcome}: {reason}" if reason else outcome
