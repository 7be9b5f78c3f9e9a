"""What the engines ask of a game, and of a search problem. Loaded specs follow these, and so may users' classes."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Protocol, TypeVar, runtime_checkable

State = TypeVar("State", bound=Hashable)
AnyState = TypeVar("AnyState")
Action = TypeVar("Action")


@runtime_checkable
class Game(Protocol[State, Action]):
    """A game for players numbered from 0. States are immutable and hashable, and `str(action)` is a label.

    A loaded `kind: game` spec is one. A class may also have any of these:

    - `weights(state)`: where chance moves, a positive weight for each action, in order; elsewhere None.
    - `evaluate(state)`: an estimate of the value.
    - `key(state)`: what tells positions apart, when that is less than the whole state.
    - `repetition`: the game is drawn when a position occurs this many times.
    - `players`: their names, two to eight. There are two by default.
    - `payoffs(state)`: in place of `value`, what a finished game is worth to each player, or None while it goes on.
    - `zero_sum`: true to promise that `payoffs` always add up to 0.
    - `observation(state, player)`: all that the player sees of a state, hashable. Without it, all is seen.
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


@runtime_checkable
class Problem(Protocol[AnyState]):
    """A start, a goal test and a way to move. A loaded `kind: search` spec is one.

    States are never changed in place. To move, a class has either `actions(state)` and `result(state, action)`, or
    `successors(state)`, which gives pairs of an action and the state after it. It may also have any of these:

    - `step_cost(state, action, after)`: never negative, and 1 by default.
    - `heuristic(state)`: an estimate of the remaining cost, which should never exceed it.
    - `key(state)`: a hashable value that tells states apart; the state itself by default.
    - `action_key(action)`: what names an action in a plan; `str(action)` by default.
    - `random_successor(state, random)`: one such pair, drawn with a `random.Random`, or None at a dead end.
    - `goals`, all the goal states, with `predecessors(state)`, which gives pairs of an action and the state before it.
    - `fitness(state)`, for local search, where more is better; without it the heuristic guides.
    - `encode(state)` and `decode(genes)`, for `genetic`; without `alleles`, the genes are only rearranged.
    """

    @property
    def initial(self) -> AnyState: ...

    def is_goal(self, state: AnyState, /) -> bool: ...
