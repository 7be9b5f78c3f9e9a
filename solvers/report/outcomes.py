"""How a game ended, and why, in words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from modeling.limits import GAME_LENGTH
from modeling.rules.reasons import why_ended
from solvers.games.analysis.played import Played
from solvers.games.base.game import FullGame
from solvers.games.base.line import Line


def outcome_of(game: Line | Played) -> str:
    """As in `a draw: stalemate`."""
    if isinstance(game, Line):
        return _outcome(game.rules, game.state, game.payoffs(), len(game.moves))
    return game.outcome() if game.forfeit else _outcome(game.opening.rules, game.end, game.values, length_of(game))


def length_of(game: Played) -> int:
    return len(game.opening.moves) + len(game.numbers)


def _outcome(rules: FullGame, end: Any, payoffs: Sequence[float] | None, length: int) -> str:
    if payoffs is None:
        return f"unfinished at the limit of {GAME_LENGTH:,} moves" if length >= GAME_LENGTH else "unfinished"
    if rules.payoffs(end) is None:
        return "a draw by repetition"
    reason = why_ended(rules.model, end) if rules.model else ""
    return ": ".join(filter(None, (rules.payoffs_in_words(payoffs), reason)))
