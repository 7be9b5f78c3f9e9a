"""What the game engines ask of a game."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Protocol, TypeVar, runtime_checkable

State = TypeVar("State", bound=Hashable)
Action = TypeVar("Action")


@runtime_checkable
class Game(Protocol[State, Action]):
    """A game for two players, numbered 0 and 1. States are immutable and hashable, and `str(action)` is a label.

    A loaded `kind: game` spec is one. A class may also have any of these:

    - `weights(state)`: where chance moves, a positive weight for each action, in order; elsewhere None.
    - `evaluate(state)`: an estimate of the value.
    - `key(state)`: what tells positions apart, when that is less than the whole state.
    - `repetition`: the game is drawn when a position occurs this many times.
    - `players`: the two names.
    """

    @property
    def initial(self) -> State: ...

    def mover(self, state: State, /) -> int:
        """The player whose turn it is, also while chance moves."""

    def actions(self, state: State, /) -> Iterable[Action]:
        """The legal moves of a state that has no value yet: at least one, and always in the same order."""

    def result(self, state: State, action: Action, /) -> State: ...

    def value(self, state: State, /) -> float | None:
        """What a finished game is worth to player 0, or None while it goes on."""
