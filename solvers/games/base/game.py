"""A spec or a user's class, as the one kind of game that engines and agents know."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from numbers import Real
from typing import Any, TypeAlias

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.nodes import Node
from modeling.meter import METER
from modeling.rules.game import CAN_BE_INFINITE, GameModel
from modeling.rules.protocols import Game
from modeling.rules.traits import Traits, has_payoffs, players_of, traits_of
from modeling.spelling import option

AnyGame: TypeAlias = Game[Any, Any]
Formulas: TypeAlias = tuple[Node | None, ...]

_ROUNDING = 1e-9


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


class FullGame:
    """A game with the defaults filled in for all that it leaves out."""

    def __init__(self, game: AnyGame) -> None:
        try:
            hash(game.initial)
        except TypeError as error:
            raise SpecError(f"a game's states must be hashable, as tuples are: {error}") from None
        self.game = game
        self.model = model = game if isinstance(game, GameModel) else None
        self.players: Sequence[str] = players_of(game)
        self.traits = traits_of(game)
        self._own_payoffs = getattr(game, "payoffs", None) if not model and has_payoffs(game) else None
        self._own_observation = getattr(game, "observation", None) if self.traits.hidden else None
        self.repetition: int = getattr(game, "repetition", None) or 0
        self.key: Callable[[Any], Hashable] = getattr(game, "key", lambda state: state)
        self.weights: Callable[[Any], Sequence[float] | None] = getattr(game, "weights", lambda state: None)
        self.has_chance = self.traits.chance
        self.has_evaluation = bool(model.evaluations) if model else hasattr(game, "evaluate")
        self.agents = model.agents if model else {}
        results = [0, *(n for end in model.endings for n in end.results)] if model else [-math.inf, math.inf]
        if model and not self.traits.opposed:
            results += [-n for ending in model.endings if ending.value for n in ending.results]
        self.lowest, self.highest = float(min(results)), float(max(results))
        """No game ends outside these: for the first player if two are opposed, or else for any. One
        that never ends is worth 0."""
        self.names_winners = bool(model and all(ending.winner for ending in model.endings))
        self.is_decisive = self.names_winners and self.traits == Traits()
        """Every position is won, drawn or lost."""
        self.why_interpreted: str | None = None
        """Set once a spec's rules have proved impossible to compile."""
        self.compiled: set[Formulas] = set()
        """The formulas of each machine so far. Another like it is made in no time."""
        self.shared: dict[Any, Any] = {}
        """What engines have worked out about the whole game, for every seat and worker."""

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
        return f"{winner} wins" if self.names_winners or math.isinf(value) else f"{winner} wins by {abs(value):g}"

    def payoffs_in_words(self, payoffs: Sequence[float]) -> str:
        if self.traits.opposed or not any(payoffs):
            return self.in_words(payoffs[0])
        if self.names_winners:
            return f"{self.players[payoffs.index(max(payoffs))]} wins"
        return ", ".join(f"{player} gets {payoff:g}" for player, payoff in zip(self.players, payoffs, strict=True))

    def shown(self, action: Any) -> Any:
        """As results give it: a spec's move by its label, and a class's as it is."""
        return str(action) if self.model else action

    def mover(self, state: Hashable) -> int:
        if (mover := self.game.mover(state)) not in range(len(self.players)):
            numbers = " or ".join(map(str, range(len(self.players))))
            raise SpecError(f"{type(self.game).__name__}.mover must give {numbers}, not {mover!r}")
        return int(mover)

    def value(self, state: Hashable) -> float | None:
        """The first player's payoff."""
        if self._own_payoffs:
            return None if (payoffs := self.payoffs(state)) is None else payoffs[0]
        if (value := self.game.value(state)) is None or _is_number(value):
            return value
        if not (isinstance(value, float) and math.isinf(value) and self.traits == Traits()):
            note = f"a value can be infinite only {CAN_BE_INFINITE}"
            message = f"{type(self.game).__name__}.value must give a finite number or None, not {value!r}"
            raise SpecError(message, None, note * (value in (math.inf, -math.inf)))
        return value

    def payoffs(self, state: Hashable) -> tuple[float, ...] | None:
        """What a finished game is worth to each player, or None while it goes on."""
        if self.model:
            return self.model.payoffs(state)  # type: ignore[arg-type]
        if not self._own_payoffs:
            return None if (value := self.value(state)) is None else (value, 0 - value)
        if (given := self._own_payoffs(state)) is None:
            return None
        name, payoffs = type(self.game).__name__, tuple(given) if isinstance(given, Iterable) else ()
        if len(payoffs) != len(self.players) or not all(map(_is_number, payoffs)):
            raise SpecError(f"{name}.payoffs must give {len(self.players)} finite numbers or None, not {given!r}")
        if self.traits.zero_sum and abs(math.fsum(payoffs)) > _ROUNDING * max(map(abs, payoffs)):
            raise SpecError(f"{name}.zero_sum is true, but the payoffs {given!r} do not add up to 0")
        return payoffs

    def observation(self, state: Hashable, player: int) -> Hashable:
        """All that the player sees of a state, which always includes whose move it is."""
        if self.model:
            return self.model.observation(state, player)  # type: ignore[arg-type]
        seen = self._own_observation(state, player) if self._own_observation else state
        try:
            hash(seen)
        except TypeError as error:
            raise SpecError(f"{type(self.game).__name__}.observation must be hashable: {error}") from None
        return self.mover(state), seen

    @METER.interpreting()
    def actions(self, state: Hashable) -> Sequence[Any]:
        """There are none once the game has ended."""
        if self.value(state) is not None:
            return ()
        actions = tuple(self.game.actions(state))
        if not actions:
            raise SpecError(f"{type(self.game).__name__} gives neither a value nor an action for {state!r}")
        return actions
