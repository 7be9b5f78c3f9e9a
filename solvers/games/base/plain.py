"""Any `Game` as a machine, so that the engines run on it, uncompiled."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from modeling.arrays import Floats, Ints
from modeling.errors import SpecError
from modeling.expressions.lookaround import hindsight
from modeling.expressions.nodes import Node
from modeling.rules.game import against
from modeling.rules.label_keys import label_key
from modeling.rules.lines import gives_array, numbers_of
from solvers.core.machine import MOVE_IDS, bounded
from solvers.core.primitives import Random
from solvers.games.base.game import FullGame
from solvers.games.base.tree import draw_outcome

_BYTES_PER_STATE = 1024  # a guess, since Python does not say what an object holds on to


class OutOfMemory(Exception):
    """An engine needs more than its budget allows."""


class PlainFormula:
    def __init__(self, node: Node, size: int, numbers: Callable[[int], list[float]]) -> None:
        self._node, self.size, self._numbers = node, size, numbers

    def value(self, at: int) -> float:
        return float(self._numbers(at)[0])

    def fill(self, at: int, numbers: Floats) -> None:
        if len(found := self._numbers(at)) != self.size:
            raise SpecError(f"this gives {len(found)} numbers here, and {self.size} at the start", self._node.place)
        numbers[: self.size] = found


class PlainGame:
    """A state is packed as two numbers, which its key and it are given when they are first met."""

    key_words = 1
    state_words = 2
    observation_words = 1

    def __init__(self, rules: FullGame, slots: int, evaluation: Callable[[Any], Any], memory_bytes: int) -> None:
        self.slots = slots
        self.players = len(rules.players)
        self._rules = rules
        self._evaluation = evaluation
        self._capacity = memory_bytes // _BYTES_PER_STATE
        self._states: dict[int, Any] = {}
        self._actions: dict[int, Sequence[Any]] = {}
        self._weights: dict[int, Sequence[float] | None] = {}
        self._last_read = 0
        self._move_ids: dict[str, int] = {}
        self._key_numbers: dict[Hashable, int] = {}
        self._state_numbers: dict[Hashable, int] = {}
        self._observation_numbers: dict[Hashable, int] = {}
        self._packed: list[Any] = []

    def load(self, state: Any, at: int) -> None:
        self._states[at] = state

    def read(self, at: int) -> Any:
        self._last_read = at
        return self._states[at]

    def faulted(self) -> bool:
        """Never, because here a faulty rule raises its error."""
        return False

    def fault_line(self) -> list[Any]:
        return [self._states[at] for at in range(self._last_read + 1)]

    def moves(self, at: int) -> int:
        state = self.read(at)
        self._actions[at] = actions = self._rules.actions(state)
        self._weights[at] = self._rules.weights(state) if actions else None
        return len(actions)

    def play(self, at: int, move: int, to: int) -> None:
        self._states[to] = self._rules.game.result(self.read(at), self._actions[at][move])

    def play_random(self, at: int, to: int, random: Random) -> bool:
        moves = self.moves(at)
        if moves:
            self.play(at, draw_outcome(self, at, moves, random) if self.is_chance(at) else random.below(moves), to)
        return moves > 0

    def move_id(self, at: int, move: int) -> int:
        return self._move_ids.setdefault(str(self._actions[at][move]), len(self._move_ids)) % MOVE_IDS

    def copy(self, at: int, to: int) -> None:
        self._states[to] = self._states[at]

    def pack(self, at: int, words: Ints) -> None:
        state = self._states[at]
        words[0] = self._key_numbers.setdefault(self._rules.key(state), len(self._key_numbers))
        words[1] = number = self._state_numbers.setdefault(state, len(self._packed))
        if number == len(self._packed):
            self._packed.append(state)
            if number >= self._capacity:
                raise OutOfMemory(f"{number:,} positions fill the memory")

    def unpack(self, words: Ints, to: int) -> None:
        self._states[to] = self._packed[words[1]]

    def hash(self, at: int) -> int:
        return hash(self._rules.key(self._states[at])) % 2**63

    def ended(self, at: int) -> bool:
        return self._rules.value(self.read(at)) is not None

    def value(self, at: int) -> float:
        return bounded(self._rules.value(self.read(at)) or 0)

    def payoff(self, at: int, player: int) -> float:
        payoffs = self._rules.payoffs(self.read(at))
        return bounded(payoffs[player]) if payoffs else 0.0

    def observe(self, at: int, player: int, words: Ints) -> None:
        words[0] = self._number_of(self._rules.observation(self.read(at), player))

    def words_of(self, observation: Hashable) -> Ints:
        return np.array([self._number_of(observation)], np.int64)

    def _number_of(self, observation: Hashable) -> int:
        numbers = self._observation_numbers
        if len(numbers) > self._capacity:
            raise OutOfMemory(f"{len(numbers):,} observations fill the memory")
        return numbers.setdefault(observation, len(numbers))

    def move_key(self, at: int, move: int) -> int:
        if not self._rules.traits.hidden:
            return move
        action = self._actions[at][move]
        is_drawn = self._rules.model and self.is_chance(at)  # chance may give all its moves one label
        return label_key(f"{action.rule.name} {action.bindings}" if is_drawn else str(action))

    def mover(self, at: int) -> int:
        return self._rules.mover(self._states[at])

    def is_chance(self, at: int) -> bool:
        return self._weights[at] is not None

    def weight(self, at: int, move: int) -> float:
        return float((self._weights[at] or ())[move])

    def formula(self, node: Node) -> PlainFormula:
        model = self._rules.model
        assert model
        reach = hindsight(node)

        def numbers(at: int) -> list[float]:
            return numbers_of(model, node, [self.read(slot) for slot in range(max(at - reach, 0), at + 1)])

        is_array = gives_array(model, node)
        return PlainFormula(node, len(numbers_of(model, node, [model.initial])) if is_array else 1, numbers)

    def evaluate(self, at: int) -> float:
        return float(self._estimates(at)[0])

    def estimates(self, at: int, numbers: Floats) -> None:
        numbers[: self.players] = self._estimates(at)

    def _estimates(self, at: int) -> Sequence[float]:
        given = self._evaluation(self.read(at))
        numbers = tuple(given) if isinstance(given, Iterable) else against(given, self.players)
        if len(numbers) != self.players:
            raise SpecError(f"an evaluation gives one number, or one for each of {self.players} players, not {given!r}")
        return numbers
