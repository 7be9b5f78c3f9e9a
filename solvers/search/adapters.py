"""A `Problem` as the kernels take it: as Python objects, or as a spec's rules in machine code."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from modeling.arrays import Ints
from modeling.errors import SpecError, shortened
from modeling.expressions.nodes import Node
from modeling.rules.model import Position, RulesModel
from modeling.rules.search import SearchModel
from solvers.search.problem import FullProblem, Step
from solvers.search.space import PlainWorld, Space, World

if TYPE_CHECKING:
    from solvers.native.rules.machines import NativeMachine
    from solvers.search.derived.tables import Tables

_SCATTER = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio: it spreads Python's hashes into the top bits


class ObjectSpace:
    """A row holds two Python objects: the key, and the step that led to the state."""

    key_words = 1

    def __init__(self, problem: FullProblem[Any], slots: int) -> None:
        self._problem = problem
        self._held = [Step(None, problem.initial, 0)] * slots
        self._steps: list[Sequence[Step[Any]]] = [()] * slots

    def moves(self, at: int) -> int:
        self._steps[at] = self._problem.steps(self._held[at].state)
        return len(self._steps[at])

    def backward_moves(self, at: int) -> int:
        self._steps[at] = self._problem.steps_back(self._held[at].state)
        return len(self._steps[at])

    def play(self, at: int, move: int, to: int) -> None:
        self._held[to] = self._steps[at][move]

    def cost(self, at: int, move: int) -> float:
        return float(self._steps[at][move].cost)

    def is_goal(self, at: int) -> bool:
        return self._problem.is_goal(self._held[at].state)

    def heuristic(self, at: int) -> float:
        return float(self._problem.heuristic(self._held[at].state))

    def pack(self, at: int, words: Ints) -> None:
        row: Any = words
        row[0], row[1] = self._problem.key(self._held[at].state), self._held[at]

    def unpack(self, words: Ints, to: int) -> None:
        self._held[to] = words[1]

    def hash(self, at: int) -> int:
        return hash(self._problem.key(self._held[at].state)) * _SCATTER % 2**63

    def faulted(self) -> bool:
        return False


class ObjectWorld(PlainWorld):
    def __init__(self, problem: FullProblem[Any]) -> None:
        self._problem = problem
        self.start = self._row(problem.initial)
        try:
            hash(self.start[0])
        except TypeError as error:
            raise SpecError(f"states are told apart by hashing: {error}", None, "give the problem a `key`") from None
        self.state_bytes = _footprint(tuple(self.start))

    def space(self, slots: int) -> Space:
        return ObjectSpace(self._problem, slots)

    def state(self, row: Ints) -> Any:
        return row[1].state

    def goals(self) -> Sequence[Ints]:
        return list(map(self._row, self._problem.goals()))

    def label(self, before: Ints, after: Ints) -> str:
        return str(self._problem.action_key(after[1].action))

    def name(self, before: Ints | None, after: Ints) -> str:
        return shortened(self._problem.name(after[1].state), 80)

    def _row(self, state: object) -> Ints:
        return np.fromiter([self._problem.key(state), Step(None, state, 0)], object)


def _footprint(value: object, depth: int = 4) -> int:
    """Roughly the memory that a state holds. Numbers and symbols are mostly shared between states."""
    if depth == 0 or isinstance(value, int | str | None):
        return 0
    parts = value if isinstance(value, tuple | list | set | frozenset) else getattr(value, "__dict__", {}).values()
    return sys.getsizeof(value) + sum(_footprint(part, depth - 1) for part in parts)


class MachineWorld(World):
    """A spec's rules in machine code, given what makes a machine with so many slots."""

    def __init__(self, model: RulesModel, machine_with: Callable[[int], Any]) -> None:
        self._machine_with = machine_with
        self._scratch: NativeMachine = machine_with(1)
        self.start = self._row(model.initial)

    def space(self, slots: int) -> Space:
        machine: Space = self._machine_with(slots)
        return machine

    def state(self, row: Ints) -> Position:
        self._scratch.unpack(row, 0)
        return self._scratch.read(0)

    def packed(self, space: Any, at: int) -> Ints:
        """A machine that has faulted can still be read, but no longer packs."""
        return self._row(space.read(at)) if space.faulted() else super().packed(space, at)

    def line_to_fault(self, space: Any, path: Callable[[], list[Ints]]) -> list[Position]:
        space.fault_line()  # raises the errors that are the machine's own, and not the rules'
        return super().line_to_fault(space, path)

    def _row(self, position: Position) -> Ints:
        self._scratch.load(position, 0)
        self._scratch.pack(0, row := np.zeros(self._scratch.state_words, np.int64))
        return row


class LoweredWorld(MachineWorld):
    """A puzzle. Raises `NotLowered` for rules that only the interpreter can run."""

    def __init__(
        self,
        model: SearchModel,
        heuristic: Node | None,
        memory_bytes: int,
        tables: Tables | None = None,
        start: Position | None = None,
    ) -> None:
        from solvers.search.derived.machines import guided_problem

        super().__init__(model, lambda slots: guided_problem(model, slots, heuristic, memory_bytes, tables))
        self._model, self.start = model, self._row(start or model.initial)

    def goals(self) -> Sequence[Ints]:
        return list(map(self._row, self._model.goals))
