"""What engines see of a game or a search problem: numbered slots that hold positions, and a few methods on them.

A machine allocates nothing, so kernels can use it. Slot numbers and move numbers are not checked.
The moves of a position are numbered as the interpreter lists them, so move `i` has the interpreter's label `i`.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Protocol

from modeling.arrays import Floats, Ints
from modeling.expressions.nodes import Node
from solvers.core.primitives import Random

MOVE_IDS = 2**16
INFINITE = 2.0**400
"""What a machine gives for an infinite value, so that engines can add and subtract any."""


def bounded(value: float) -> float:
    return math.copysign(INFINITE, value) if math.isinf(value) else float(value)


def unbounded(score: float) -> float:
    """Any mean that has an infinite value in it is infinite too."""
    return math.copysign(math.inf, score) if abs(score) > INFINITE**0.75 else score


class Machine(Protocol):
    """What games and search problems share."""

    @property
    def slots(self) -> int:
        """How many there are."""

    @property
    def key_words(self) -> int:
        """The length of a key."""

    @property
    def state_words(self) -> int:
        """The length of a packed position. It exceeds `key_words` exactly when some state is `in_key: false`."""

    def moves(self, at: int) -> int:
        """Generate the legal moves, and count them. They last until the slot is written or generates again."""

    def play(self, at: int, move: int, to: int) -> None:
        """Put the position after a generated move in another slot."""

    def move_id(self, at: int, move: int) -> int:
        """A number below `MOVE_IDS` that the same move has in every position. Two moves seldom share one."""

    def copy(self, at: int, to: int) -> None:
        """Copy a position, without its generated moves."""

    def pack(self, at: int, words: Ints) -> None:
        """Write `state_words` words. The first `key_words` of them are the key: the position's exact identity."""

    def unpack(self, words: Ints, to: int) -> None:
        """The inverse of `pack`."""

    def hash(self, at: int) -> int:
        """A hash of the key, from 0 to 2**63 - 1."""

    def faulted(self) -> bool:
        """Whether a rule has failed. From then on no position has moves, and no answer means anything."""


class Game(Machine, Protocol):
    """Repetition is left to the engines, since it depends on the path. An ended position has no moves."""

    @property
    def players(self) -> int:
        """How many there are."""

    @property
    def observation_words(self) -> int:
        """The length of a packed observation."""

    def ended(self, at: int) -> bool:
        """Whether an `end` rule holds. It leaves generated moves alone, and is often far cheaper than `moves`."""

    def value(self, at: int) -> float:
        """The result for the first player, once `ended` has said yes or `moves` or `play_random` has found none."""

    def payoff(self, at: int, player: int) -> float:
        """As `value`, for any player."""

    def mover(self, at: int) -> int:
        """From 0 to `players - 1`, also where chance is about to move."""

    def observe(self, at: int, player: int, words: Ints) -> None:
        """Write `observation_words` words, which are equal exactly when the player sees the same.

        That is the mover and the visible elements. Compare them only with those of the same machine.
        """

    def move_key(self, at: int, move: int) -> int:
        """What tells a generated move from others, in all the histories that its player cannot tell apart.

        With hidden state it is the `label_key` of a player's move, and for chance a hash as long. Else it is `move`.
        """

    def is_chance(self, at: int) -> bool:
        """Whether the generated moves are chance's."""

    def weight(self, at: int, move: int) -> float:
        """Of a generated chance move: positive, and not normalised."""

    def play_random(self, at: int, to: int, random: Random) -> bool:
        """Play a uniformly drawn move, or chance's by weight, into another slot. False if the game has ended.

        It needs no `moves` first, and may spoil the generated moves of both slots. It draws `random.bits()` once.
        """

    def evaluate(self, at: int) -> float:
        """The chosen evaluation, for the first player; 0 without one."""

    def estimates(self, at: int, numbers: Floats) -> None:
        """Write the chosen evaluation for each player. Where it is a single number, the others share its opposite."""

    def formula(self, node: Node) -> Formula:
        """Only Python calls this. The formula's `before` reads the slots below a position's."""


class LoadableGame(Game, Protocol):
    """A machine with the methods that only Python calls."""

    def load(self, state: Any, at: int, /) -> None: ...

    def read(self, at: int, /) -> Any: ...

    def words_of(self, observation: Any, /) -> Ints:
        """What `observe` writes where the interpreter gives this observation."""

    def fault_line(self) -> Sequence[Any]: ...


class Formula(Protocol):
    """A further expression of the positions in one machine's slots: a feature vector, a condition, a score."""

    @property
    def size(self) -> int:
        """How many numbers it gives, flattened. A condition gives 0 or 1."""

    def value(self, at: int) -> float:
        """For an expression that gives a single number."""

    def fill(self, at: int, numbers: Floats) -> None:
        """Write all its numbers."""
