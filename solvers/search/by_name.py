"""Breaking ties alphabetically. Only Python knows the names of states, so such a search is never compiled."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from modeling.arrays import Ints
from solvers.core.trace import alphabetical
from solvers.search.heap import Heap
from solvers.search.space import PlainWorld, Space

_NAME_BYTES = 500  # for a node's place in a `NameHeap`


class SortedWorld(PlainWorld):
    """Another world, with each state's moves in the order of the names of the states that they lead to."""

    def __init__(self, inner: PlainWorld) -> None:
        self.inner, self.start, self.state_bytes = inner, inner.start, inner.state_bytes + _NAME_BYTES
        self.least_cost, self.deepest, self.is_tree = inner.least_cost, inner.deepest, inner.is_tree

    def space(self, slots: int) -> Space:
        return _SortedSpace(self.inner, slots)

    def state(self, row: Ints) -> Any:
        return self.inner.state(row)

    def goals(self) -> Sequence[Ints]:
        return self.inner.goals()

    def label(self, before: Ints, after: Ints) -> str:
        return self.inner.label(before, after)

    def name(self, before: Ints | None, after: Ints) -> str:
        return self.inner.name(before, after)

    def drawn(self, before: Ints | None, after: Ints) -> Any:
        return self.inner.drawn(before, after)


class _SortedSpace:
    def __init__(self, world: PlainWorld, slots: int) -> None:
        self._world, self._inner, self._spare = world, world.space(slots + 1), slots
        self._orders: list[list[int]] = [[]] * slots

    def moves(self, at: int) -> int:
        return self._sort(at, self._inner.moves(at))

    def backward_moves(self, at: int) -> int:
        return self._sort(at, self._inner.backward_moves(at))

    def _sort(self, at: int, moves: int) -> int:
        world, before = self._world, self._world.packed(self._inner, at)

        def key(move: int) -> list[Any]:
            self._inner.play(at, move, self._spare)
            return alphabetical(world.name(before, world.packed(self._inner, self._spare)))

        self._orders[at] = sorted(range(moves), key=key)
        return moves

    def play(self, at: int, move: int, to: int) -> None:
        self._inner.play(at, self._orders[at][move], to)

    def cost(self, at: int, move: int) -> float:
        return self._inner.cost(at, self._orders[at][move])

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)


class NameHeap(Heap):
    """By least f, then by a key of any sort, then by age."""

    def __init__(self, roots: int, key: Callable[[int], Any]) -> None:
        super().__init__(np.zeros((1, 0)), roots)
        self._key, self._queue = key, sorted((0.0, key(root), root) for root in range(roots))

    def least(self) -> float:
        return self._queue[0][0]

    def top(self) -> int:
        return self._queue[0][-1]

    def push(self, f: float, tie: float, node: int) -> None:
        heapq.heappush(self._queue, (f, self._key(node), node))
        self.size += 1

    def pop(self) -> None:
        heapq.heappop(self._queue)
        self.size -= 1

    def in_order(self) -> list[int]:
        return [node for _, _, node in sorted(self._queue)]


def key_of(world: Any, path: Sequence[Ints], whole: bool) -> list[Any]:
    """That of a node, by the names along its whole path or by the last alone."""
    steps = list(zip([None, *path], path, strict=False))
    return [alphabetical(world.name(*step)) for step in (steps if whole else steps[-1:])]
