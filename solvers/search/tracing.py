"""Recording a search tree without the search's help: each packed state also carries its number in the trace."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import count
from typing import Any

import numpy as np

from modeling.arrays import Ints
from solvers.core.figures import plain_number
from solvers.core.trace import Trace, TraceNode
from solvers.search.run import Path
from solvers.search.space import PlainWorld, Space, World, estimate

_UNRECORDED = -1


class TracedWorld(World):
    """A node that is generated again, as by iterative deepening, is recorded once."""

    def __init__(self, world: PlainWorld, trace: Trace, informed: bool) -> None:
        self.inner, self.trace, self.informed = world, trace, informed
        self.least_cost, self.deepest, self.is_tree = world.least_cost, world.deepest, world.is_tree
        self.turns = count(1)
        self._numbers: dict[tuple[int, int], int] = {}
        self._keys: set[Hashable] = set()
        self._scratch = world.space(1)
        self.start = self._root(world.start, "start")

    def space(self, slots: int) -> Space:
        return _TracedSpace(self, slots)

    def state(self, row: Ints) -> Any:
        return self.inner.state(row[:-1])

    def goals(self) -> Sequence[Ints]:
        self._keys.clear()
        return [self._root(row, "goal") for row in self.inner.goals()]

    def child(self, parent: int, move: int, before: Ints, after: Ints, cost: float) -> int:
        if parent != _UNRECORDED and (parent, move) not in self._numbers:
            g = float(self.trace.nodes[parent].facts["g"]) + cost
            self._numbers[parent, move] = self._record(parent, self.inner.label(before, after), before, after, g)
        return self._numbers.get((parent, move), _UNRECORDED)

    def mark_solution(self, path: Path) -> None:
        for row in path:
            if row[-1] != _UNRECORDED:
                self.trace.nodes[row[-1]].mark = "solution" if row is path[-1] else "best"

    def _root(self, row: Ints, label: str) -> Ints:
        return np.append(row, self._record(None, label, None, row, 0.0))

    def _record(self, parent: int | None, label: str, before: Ints | None, row: Ints, g: float) -> int:
        node = TraceNode(parent, label, {"g": plain_number(g)}, state=self.inner.drawn(before, row))
        if self.informed:
            self._scratch.unpack(row, 0)
            node.facts["h"] = plain_number(estimate(self._scratch, 0))
        if (key := tuple(row[: self._scratch.key_words])) in self._keys:
            node.mark = "pruned"  # until it is expanded after all
        self._keys.add(key)
        number = self.trace.add(node)
        return _UNRECORDED if number is None else number


class _TracedSpace:
    def __init__(self, world: TracedWorld, slots: int) -> None:
        self._world = world
        self._inner = inner = world.inner.space(slots)
        self._numbers = [_UNRECORDED] * slots
        self.key_words = inner.key_words

    def moves(self, at: int) -> int:
        return self._expanded(at, self._inner.moves(at))

    def backward_moves(self, at: int) -> int:
        return self._expanded(at, self._inner.backward_moves(at))

    def _expanded(self, at: int, moves: int) -> int:
        if self._numbers[at] != _UNRECORDED:
            node = self._world.trace.nodes[self._numbers[at]]
            if "expanded" not in node.facts:
                node.facts["expanded"], node.mark = next(self._world.turns), "" if moves else "failed"
        return moves

    def play(self, at: int, move: int, to: int) -> None:
        self._inner.play(at, move, to)
        before, after = (self._world.inner.packed(self._inner, slot) for slot in (at, to))
        self._numbers[to] = self._world.child(self._numbers[at], move, before, after, self.cost(at, move))

    def pack(self, at: int, words: Ints) -> None:
        self._inner.pack(at, words[:-1])
        words[-1] = self._numbers[at]

    def unpack(self, words: Ints, to: int) -> None:
        self._inner.unpack(words[:-1], to)
        self._numbers[to] = int(words[-1])

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)
