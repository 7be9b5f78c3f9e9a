"""A spec or a user's class, as the one kind of game that engines and agents know."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from numbers import Real
from typing import Any, TypeAlias

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.nodes import Node
from modeling.meter import METER
from modeling.rules.game import GameModel
from modeling.rules.protocols import Game
from modeling.spelling import option
from solvers.games.base.history import Past

AnyGame: TypeAlias = Game[Any, Any]
Formulas: TypeAlias = tuple[Node | None, ...]


class FullGame:
    """A game with the defaults filled in for all that it leaves out."""

    def __init__(self, game: AnyGame) -> None:
        try:
            hash(game.initial)
        except TypeError as error:
            raise SpecError(f"a game's states must be hashable, as tuples are: {error}") from None
        self.game = game
        self.model = model = game if isinstance(game, GameModel) else None
        self.players: Sequence[str] = getattr(game, "players", ("first", "second"))
        self.repetition: int = getattr(game, "repetition", None) or 0
        self.key: Callable[[Any], Hashable] = getattr(game, "key", lambda state: state)
        self.weights: Callable[[Any], Sequence[float] | None] = getattr(game, "weights", lambda state: None)
        self.has_chance = bool(model.chance) if model else hasattr(game, "weights")
        self.has_evaluation = bool(model.evaluations) if model else hasattr(game, "evaluate")
        self.agents = model.agents if model else {}
        results = [0, *(n for end in model.endings for n in end.results)] if model else [-math.inf, math.inf]
        self.lowest, self.highest = float(min(results)), float(max(results))
        """No game ends outside these. One that never ends is worth 0."""
        self.names_winners = bool(model and all(ending.winner for ending in model.endings))
        self.is_decisive = self.names_winners and not self.has_chance
        """Every position is won, drawn or lost."""
        self.why_interpreted: str | None = None
        """Set once a spec's rules have proved impossible to compile."""
        self.compiled: set[Formulas] = set()
        """The formulas of each machine so far. Another like it is made in no time."""
        self.idle: dict[Formulas, Past] = {}
        """Machines that searches have finished with. A thread takes one out while it uses it."""

    def formula(self, evaluation: str | None) -> Node | None:
        """One of a spec's `evaluations`: by default the first, if it has any."""
        named = self.model.evaluations if self.model else {}
        if evaluation is not None and evaluation not in named:
            known = f"the evaluations are {', '.join(named)}" if named else "this game names no evaluations"
            raise SpecError(f"there is no evaluation '{evaluation}'", None, did_you_mean(evaluation, named), known)
        return named[evaluation] if evaluation else next(iter(named.values()), None)

    def player_named(self, name: str) -> int:
        if name not in self.players:
            raise SpecError(
                f"{option('side')} is {' or '.join(self.players)}, not '{name}'", None, did_you_mean(name, self.players)
            )
        return self.players.index(name)

    def in_words(self, value: float) -> str:
        if value == 0:
            return "a draw"
        winner = self.players[0 if value > 0 else 1]
        return f"{winner} wins" if self.names_winners else f"{winner} wins by {abs(value):g}"

    def shown(self, action: Any) -> Any:
        """As results give it: a spec's move by its label, and a class's as it is."""
        return str(action) if self.model else action

    def mover(self, state: Hashable) -> int:
        if (mover := self.game.mover(state)) not in (0, 1):
            raise SpecError(f"{type(self.game).__name__}.mover must give 0 or 1, not {mover!r}")
        return int(mover)

    def value(self, state: Hashable) -> float | None:
        if not ((value := self.game.value(state)) is None or (isinstance(value, Real) and math.isfinite(value))):
            raise SpecError(f"{type(self.game).__name__}.value must give a finite number or None, not {value!r}")
        return value

    @METER.interpreting()
    def actions(self, state: Hashable) -> Sequence[Any]:
        """There are none once the game has ended."""
        if self.value(state) is not None:
            return ()
        actions = tuple(self.game.actions(state))
        if not actions:
            raise SpecError(f"{type(self.game).__name__} gives neither a value nor an action for {state!r}")
        return actions
